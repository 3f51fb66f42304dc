#pragma once

#include "common/render/kernel.hpp"
#include "common/render/sequence/frame_sequence.hpp"
#include "master/app/driver.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// What `render run` and `render collect` film: the scene, the path and the lights.
class RenderInput {
 public:
  [[nodiscard]] Options declare();

  void default_to_one_frame() { options_.frames = std::max(options_.frames, 1); }

  /// Throws InputError.
  void prepare(const Job& job, const SealedFormat& checkpoint_format);

  [[nodiscard]] MasterRole master_role(MasterRole usual = MasterRole::hurried) const {
    return dedicated_master_ ? MasterRole::dedicated : usual;
  }
  [[nodiscard]] const render::FrameSequence& sequence() const { return *sequence_; }
  [[nodiscard]] render::Grid tiles() const { return {options_.width, options_.height}; }
  [[nodiscard]] image::OutputSpec spec(image::Format format) const {
    return {format, options_.width, options_.height, options_.frames_per_second};
  }
  [[nodiscard]] render::Kernel::Problem problem(image::Format format, Isa ray_isa) const {
    return {scene_.geometry, sequence_->shading(), spec(format), ray_isa};
  }

  /// All that decides the pixels.
  [[nodiscard]] Identity identity() const;
  [[nodiscard]] Bytes released_inputs() const;
  [[nodiscard]] std::string title() const;

 private:
  void add_luminaires(const Job& job);
  [[nodiscard]] Options path_options();
  [[nodiscard]] Options light_options();

  std::filesystem::path scene_file_;
  std::filesystem::path luminaire_table_;
  std::vector<std::filesystem::path> photometry_files_;
  std::vector<std::string> excluded_;
  scene::Rules rules_ = scene::Rules::current;
  scene::Vector up_;
  render::SequenceOptions options_;
  bool dedicated_master_ = false;
  render::RenderScene scene_;
  std::unique_ptr<render::FrameSequence> sequence_;
};

}  // namespace tessarun::master
