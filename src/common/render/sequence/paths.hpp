#pragma once

#include <filesystem>
#include <functional>

#include "common/render/sequence/scene_probe.hpp"

namespace tessarun::render {

/// The camera of each frame, in unit space.
using Path = std::function<scene::Camera(int frame)>;

inline constexpr int frames_between_cuts = 30;

/// One turn in `frames`: inside a room, and otherwise round the scene. `aspect` is the picture's.
[[nodiscard]] Path orbit_path(const SceneProbe& probe, int frames, double aspect);

/// Fast straight flights that turn as they go, with a cut after each. The probe must outlive it.
[[nodiscard]] Path fly_path(const SceneProbe& probe, std::uint64_t seed);

/// A camera path from a CSV file, in the scene's own coordinates.
struct Waypoints {
  struct Point {
    double time = 0;
    Vector position;
    Vector target;
  };

  std::vector<Point> points;  ///< At least one, and never going back in time.

  /// Linear between points. Two with one time make a cut.
  [[nodiscard]] Point at(double time) const;
};

/// Throws InputError.
[[nodiscard]] Waypoints read_waypoints(const std::filesystem::path& path,
                                       std::string_view unit = "m");

}  // namespace tessarun::render
