#include "common/scene/files/scene_builder.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <unordered_set>

#include "common/scene/files/polygon.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace {

bool has_area(const Triangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  const double longest_side = std::max({length(b - a), length(c - b), length(a - c)});
  return length(triangle.span()) > longest_side * rounding_error_of(triangle.corners);
}

/// Exporters write 0 or `nan` for normals that they lack, and some wind faces against the normals.
void set_normals(Triangle& triangle, std::array<Vector, 3> normals) {
  for (Vector& normal : normals) normal = unit(normal);
  const double facing = dot(normals[0] + normals[1] + normals[2], triangle.span());
  if (!std::isnormal(facing) || std::ranges::count(normals, Vector{}) > 0) return;
  for (int corner = 0; corner < 3; ++corner)
    triangle.normals[corner] = (normals[corner] * std::copysign(1.0, facing)).as<float>();
}

std::string list_of(const std::vector<std::string>& names) {
  constexpr std::size_t most_shown = 4;
  std::unordered_set<std::string_view> seen;
  std::vector<std::string> shown;
  for (const std::string& name : names) {
    if (seen.insert(name).second && shown.size() < most_shown) shown.push_back(quoted_word(name));
  }
  const std::size_t rest = seen.size() - shown.size();
  return fmt::format("{}{}", fmt::join(shown, ", "),
                     rest > 0 ? fmt::format(" and {} more", rest) : "");
}

}  // namespace

std::uint32_t SceneBuilder::add_surface(Surface surface, std::string name) {
  scene_.surface_names.push_back(std::move(name));
  scene_.surfaces.push_back(std::move(surface));
  return static_cast<std::uint32_t>(scene_.surfaces.size() - 1);
}

std::shared_ptr<const ImageFile> SceneBuilder::add_image(ImageFile file, std::string_view label) {
  if (Image::can_decode(file.bytes)) return std::make_shared<const ImageFile>(std::move(file));
  lost_textures_.emplace(label);
  return nullptr;
}

void SceneBuilder::select_object(const std::string& name) {
  if (name == object_name_) return;
  object_name_ = name;
  object_is_listed_ = false;
}

void SceneBuilder::add_face(std::span<const Vector> corners, std::uint32_t surface,
                            const CornerValues& values) {
  for (const Vector corner : corners) {
    if (!is_finite(corner) || largest(highest_of(corner, -corner)) > largest_coordinate) {
      throw InputError(
          file_,
          fmt::format("object {} has a corner at ({:g}, {:g}, {:g}), where areas "
                      "overflow; scale the model to within {:g} of the origin",
                      quoted_word(object_name_), corner.x, corner.y, corner.z, largest_coordinate));
    }
  }
  const std::size_t count_before = scene_.triangles.size();
  const Triangulation cut = triangulate(corners);
  for (const auto& [a, b, c] : cut.triangles) {
    if (add_triangle({.corners = {corners[a], corners[b], corners[c]}, .material = surface}) &&
        reading_.rules != Rules::first)
      add_values(values, {a, b, c});
  }
  if (scene_.triangles.size() == count_before) ++faces_without_area_;
  if (cut.crosses_itself) note("faces that cross themselves were cut by guess, in", object_name_);
}

bool SceneBuilder::add_triangle(Triangle triangle) {
  if (!has_area(triangle)) return false;
  require_room_for(static_cast<double>(scene_.triangles.size() + 1));
  if (!object_is_listed_) {
    const auto [entry, is_new] = objects_by_name_.try_emplace(
        object_name_, static_cast<std::uint32_t>(scene_.objects.size()));
    if (is_new) {
      // A name that spells out \xe9 must not look like one that has that byte.
      scene_.objects.push_back(boost::replace_all_copy(object_name_, "\\x", "\\x5cx"));
      scene_.object_nodes.push_back(node_);
    }
    object_ = entry->second;
    object_is_listed_ = true;
  }
  triangle.object = object_;
  scene_.triangles.push_back(triangle);
  return true;
}

void SceneBuilder::add_values(const CornerValues& values,
                              const std::array<std::size_t, 3>& corners) {
  const auto chosen = [&](auto all) {
    return std::array{all[corners[0]], all[corners[1]], all[corners[2]]};
  };
  Triangle& triangle = scene_.triangles.back();
  if (!values.normals.empty()) set_normals(triangle, chosen(values.normals));
  if (values.places.empty() && values.tints.empty()) return;
  triangle.mapping = static_cast<std::uint32_t>(scene_.mappings.size());
  Mapping& mapping = scene_.mappings.emplace_back(Mapping{.corners = triangle.corners,
                                                          .surface = triangle.material,
                                                          .has_places = !values.places.empty()});
  if (mapping.has_places) mapping.places = chosen(values.places);
  if (!values.tints.empty()) mapping.tints = chosen(values.tints);
}

void SceneBuilder::note(std::string_view remark, std::string_view name) {
  auto entry = std::ranges::find(remarks_, remark, &Remark::text);
  if (entry == remarks_.end()) entry = remarks_.insert(entry, {std::string(remark), {}});
  if (entry->names.empty() || entry->names.back() != name) entry->names.emplace_back(name);
}

void SceneBuilder::require_room_for(double count) const {
  if (count <= most_triangles) return;
  throw InputError(file_, fmt::format("the scene has over {} million triangles; simplify it, or "
                                      "export a part",
                                      most_triangles / 1'000'000));
}

Scene SceneBuilder::finish() && {
  if (scene_.triangles.empty()) {
    throw InputError(file_, faces_without_area_ > 0
                                ? "no face has any area; check the scale of the export"
                                : "there are no faces; export the model as a polygon mesh");
  }
  sample_textures(scene_, reading_);
  for (const Remark& remark : remarks_) {
    scene_.notes.push_back(remark.text + ": " + list_of(remark.names));
  }
  if (!lost_textures_.empty()) {
    scene_.warnings.push_back("textures that are missing or cannot be decoded were left out: " +
                              some_of({lost_textures_.begin(), lost_textures_.end()}));
  }
  if (faces_without_area_ > 0) {
    scene_.notes.push_back("left out " + counted(faces_without_area_, "zero-area face"));
  }
  return std::move(scene_);
}

}  // namespace tessarun::scene
