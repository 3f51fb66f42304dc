#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/scene/camera.hpp"
#include "common/scene/transform.hpp"

namespace tessarun::scene {

/// One property of a node over time, as glTF defines it.
struct Channel {
  enum class Property : std::uint8_t { translation, rotation, scale };
  enum class Interpolation : std::uint8_t { step, linear, cubic };
  using Value = std::array<double, 4>;

  std::size_t node = 0;
  Property property = Property::translation;
  Interpolation interpolation = Interpolation::linear;
  std::vector<double> times;  ///< Never falling, and at least one.
  /// One for each time; if cubic, three: the tangent before, the value and the tangent after.
  std::vector<Value> values;

  /// The first and last values hold before and after their times.
  [[nodiscard]] Value at(double time) const;
};

/// A scene's tree of nodes, with its cameras and all that moves it.
struct Rig {
  struct Node {
    std::optional<std::size_t> parent;  ///< An earlier node.
    Transform local;
    Pose pose;  ///< Takes the place of `local` if a channel moves the node.
  };

  struct Viewpoint {
    std::string name;
    std::size_t node = 0;
    double vertical_fov_degrees = 0;

    [[nodiscard]] Camera camera(const std::vector<Transform>& worlds) const;
  };

  std::vector<Node> nodes;
  std::vector<Viewpoint> viewpoints;
  std::vector<Channel> channels;
  std::vector<std::filesystem::path> side_files;

  /// The last time of any channel, or 0.
  [[nodiscard]] double duration() const;
  /// By node, whether a channel moves it or an ancestor.
  [[nodiscard]] std::vector<bool> moving_nodes() const;
  /// By node. Without a time, as the file places them.
  [[nodiscard]] std::vector<Transform> worlds_at(std::optional<double> time) const;
};

}  // namespace tessarun::scene
