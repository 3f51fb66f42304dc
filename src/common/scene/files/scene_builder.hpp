#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/scene/files/texture_sampling.hpp"
#include "common/scene/scene.hpp"

namespace tessarun::scene {

inline constexpr std::size_t most_triangles = 20'000'000;
/// Areas within this still fit a float.
inline constexpr double largest_coordinate = 1e18;
inline constexpr double brightest_light = 1e30;

/// What a face's corners have beside their positions. Each is empty, or has a value for each
/// corner.
struct CornerValues {
  std::span<const Place> places;
  std::span<const Rgba> tints;
  std::span<const Vector> normals;  ///< Of any length.
};

/// Collects what a reader finds, and keeps the promises of Scene for every format.
class SceneBuilder {
 public:
  SceneBuilder(std::filesystem::path file, const Reading& reading)
      : file_(std::move(file)), reading_(reading) {}

  [[nodiscard]] Rules rules() const { return reading_.rules; }
  [[nodiscard]] Purpose purpose() const { return reading_.purpose; }

  [[nodiscard]] std::uint32_t add_surface(Surface surface, std::string name = {});
  [[nodiscard]] const Surface& surface(std::uint32_t index) const { return scene_.surfaces[index]; }

  /// Null if it is missing or in a format that is not read, which earns a warning under `label`.
  [[nodiscard]] std::shared_ptr<const ImageFile> add_image(ImageFile file, std::string_view label);

  /// The faces that follow belong to it. An object exists once it has a triangle.
  void select_object(const std::string& name);

  /// Cuts the polygon into triangles, and drops those without area.
  void add_face(std::span<const Vector> corners, std::uint32_t surface,
                const CornerValues& values = {});

  /// It carries the objects and lights that follow.
  void select_node(std::size_t node) { node_ = node; }

  void add(const Lamp& lamp) {
    scene_.lamps.push_back(lamp);
    scene_.lamp_nodes.push_back(node_);
  }
  void add(const Sun& sun) {
    scene_.suns.push_back(sun);
    scene_.sun_nodes.push_back(node_);
  }

  void add_side_file(const std::filesystem::path& file) { scene_.side_files.push_back(file); }

  /// All the names given with one `remark` share a note: "remark: 'a', 'b' and 7 more".
  void note(std::string_view remark, std::string_view name);

  /// Spares the copying as it grows to this many triangles.
  void reserve(std::size_t count) {
    scene_.triangles.reserve(std::min<std::size_t>(count, most_triangles));
  }
  /// Throws InputError if `count` exceeds most_triangles.
  void require_room_for(double count) const;

  /// Throws InputError if there is no triangle.
  [[nodiscard]] Scene finish() &&;

 private:
  struct Remark {
    std::string text;
    std::vector<std::string> names;
  };

  /// Returns false if it has no area.
  bool add_triangle(Triangle triangle);
  /// To the latest triangle, which is made of these of a face's corners.
  void add_values(const CornerValues& values, const std::array<std::size_t, 3>& corners);

  std::filesystem::path file_;
  Reading reading_;
  Scene scene_;  ///< Until the end, its triangles name surfaces in place of materials.
  std::string object_name_;
  bool object_is_listed_ = false;
  std::uint32_t object_ = 0;
  std::size_t node_ = 0;
  std::unordered_map<std::string, std::uint32_t> objects_by_name_;
  std::size_t faces_without_area_ = 0;
  std::vector<Remark> remarks_;
  std::set<std::string> lost_textures_;
};

}  // namespace tessarun::scene
