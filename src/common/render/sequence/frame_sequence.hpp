#pragma once

#include <optional>

#include "common/io/bytes.hpp"
#include "common/render/balance/view_features.hpp"
#include "common/render/sequence/paths.hpp"
#include "common/render/sequence/procedural_lights.hpp"

namespace tessarun::render {

/// What to film. Whatever is left at 0 or empty is chosen to suit the scene.
struct SequenceOptions {
  std::filesystem::path path;  ///< orbit, fly, camera, or a CSV or glTF file.
  std::optional<scene::Camera> fixed_camera;
  scene::Unit unit;
  std::string camera_name;
  std::string animation;
  int frames = 0;
  double frames_per_second = 30;
  int width = 1280;
  int height = 720;
  double fov_degrees = 0;
  int lights = -1;  ///< Generated ones; below 0 is chosen.
  double white = 0;
  double exposure_stops = 0;
  double ambient = -1;  ///< As a share of white; below 0 is chosen.
  int samples = 1;
  std::optional<bool> shadows;
  Method method = Method::tuned;
  std::uint64_t seed = 1;
};

inline constexpr int most_frames = 999'999;

struct FrameSetup {
  View view;
  ViewFeatures view_features;
};

/// Decides what each frame shows: its camera, its lights and the places of the moving parts.
/// It is for one thread, since what takes rays is left until it is needed.
class FrameSequence {
 public:
  /// The scene must outlive it. Throws InputError.
  FrameSequence(const RenderScene& scene, SequenceOptions options);
  FrameSequence(const FrameSequence&) = delete;
  FrameSequence& operator=(const FrameSequence&) = delete;
  ~FrameSequence() = default;

  [[nodiscard]] int frames() const { return options_.frames; }
  [[nodiscard]] int generated_lights() const { return options_.lights; }
  [[nodiscard]] double white() const { return options_.white; }
  [[nodiscard]] const Shading& shading() const { return shading_; }

  /// Does what takes rays now, as while the other ranks build their ray trees.
  void prepare() const;

  /// Depends on the frame's number alone.
  [[nodiscard]] FrameSetup setup(int frame) const;

  /// Roughly how long one worker would take to draw it, from a few of its tiles.
  [[nodiscard]] double estimate_seconds(int frame, Isa isa) const;

  /// With all that was left open chosen.
  [[nodiscard]] const SequenceOptions& options() const { return options_; }
  [[nodiscard]] double step_seconds() const { return step_seconds_; }
  /// The numbers that move the camera and the scene, for a hash.
  [[nodiscard]] Bytes keyframes() const;
  /// The files that the path's file names.
  [[nodiscard]] const std::vector<std::filesystem::path>& side_files() const { return side_files_; }

  /// Without the generated lights, whose places differ in the last bit between CPU makers.
  [[nodiscard]] View view_with_own_lights(int frame) const;

 private:
  void choose_path();
  void follow_waypoints();
  void follow_viewpoint(scene::Rig rig, const std::filesystem::path& file);
  void fit_frames_to(double start_seconds, double end_seconds);
  void choose_lighting();
  [[nodiscard]] const SceneProbe& probe() const {
    return probe_ ? *probe_ : probe_.emplace(scene_);
  }
  [[nodiscard]] double measure_white() const;
  [[nodiscard]] scene::Camera camera_at(int frame) const;

  [[nodiscard]] double time_of(int frame) const { return start_seconds_ + frame * step_seconds_; }
  [[nodiscard]] scene::Camera in_unit_space(scene::Camera camera) const;

  const RenderScene& scene_;
  SequenceOptions options_;
  mutable std::optional<SceneProbe> probe_;
  mutable Path path_;  ///< Empty until a generated one is needed.
  Bytes path_keyframes_;
  std::vector<std::filesystem::path> side_files_;
  double start_seconds_ = 0;
  double step_seconds_;
  mutable std::optional<ProceduralLights> procedural_lights_;
  Shading shading_;
};

}  // namespace tessarun::render
