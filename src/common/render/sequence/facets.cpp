#include "common/render/sequence/facets.hpp"

#include <utility>

#include "common/math/buckets.hpp"
#include "common/scene/decals.hpp"
#include "common/scene/glass.hpp"
#include "common/scene/weld.hpp"

namespace tessarun::render {
namespace {

constexpr float crease_cosine = 0.82F;  // 35 degrees.
// Smoothing is quadratic in the faces at a vertex.
constexpr std::size_t most_faces_to_smooth = 256;
// In unit space. A large flat face whose normals lean towards a bevel is no dome.
constexpr float largest_bulge = 0.02F;

/// A corner's share in its vertex's normal: its face's normal times its angle.
Vector32 pull_of(const Geometry& geometry, std::uint32_t corner) {
  const scene::Corners32& face = geometry.triangles[corner / 3];
  const Facet& facet = geometry.facets[corner / 3];
  const Vector32 at = face[corner % 3];
  return facet.normal *
         std::atan2(2 * facet.area, dot(face[(corner + 1) % 3] - at, face[(corner + 2) % 3] - at));
}

/// The fan is the corners of one part at one place. `pulls` is scratch.
void smooth_fan(Geometry& geometry, std::span<const std::uint32_t> fan,
                const std::vector<bool>& has_normals, std::vector<Vector32>& pulls) {
  if (fan.size() > most_faces_to_smooth) return;
  pulls.resize(fan.size());
  std::ranges::transform(fan, pulls.begin(),
                         [&](std::uint32_t corner) { return pull_of(geometry, corner); });
  for (const std::uint32_t corner : fan) {
    if (has_normals[corner / 3]) continue;
    Facet& facet = geometry.facets[corner / 3];
    Vector32 total = facet.normal * 1e-6F;
    for (std::size_t index = 0; index < fan.size(); ++index) {
      if (dot(geometry.facets[fan[index] / 3].normal, facet.normal) > crease_cosine)
        total += pulls[index];
    }
    facet.at_corners[corner % 3] = unit(total);
  }
}

void smooth_normals(Geometry& geometry, const std::vector<bool>& has_normals) {
  const auto corners = static_cast<std::uint32_t>(3 * geometry.triangles.size());
  const scene::Weld weld(
      corners, [&](std::uint32_t corner) { return geometry.triangles[corner / 3][corner % 3]; });
  const Buckets fans(corners, weld.places,
                     [&](std::uint32_t corner) { return weld.place_of_corner[corner]; });
  const auto part_of = [&](std::uint32_t corner) { return geometry.facets[corner / 3].part; };
  std::vector<Vector32> pulls;
  for (std::uint32_t place = 0; place < weld.places; ++place) {
    // The facets are in the order of their parts.
    for (std::span rest = fans[place]; !rest.empty();) {
      const auto size =
          std::ranges::upper_bound(rest, part_of(rest.front()), {}, part_of) - rest.begin();
      smooth_fan(geometry, rest.first(size), has_normals, pulls);
      rest = rest.subspan(size);
    }
  }
}

Vector32 bulges_of(const scene::Corners32& corners, const Facet& facet) {
  const auto& normals = facet.at_corners;
  if (std::ranges::any_of(
          normals, [&](Vector32 normal) { return dot(normal, facet.normal) < crease_cosine; }))
    return {};
  const auto between = [&](int from, int to) {
    return std::clamp(dot(corners[to] - corners[from], normals[to] - normals[from]), -largest_bulge,
                      largest_bulge);
  };
  return {between(1, 2), between(2, 0), between(0, 1)};
}

}  // namespace

Facet* FacetBuilder::add_facet(const std::array<Vector, 3>& corners) {
  latest_corners_ = {scene_.to_unit_space(corners[0]), scene_.to_unit_space(corners[1]),
                     scene_.to_unit_space(corners[2])};
  const auto [a, b, c] = latest_corners_;
  const Vector span = cross(b - a, c - a);
  if (length(span) < 1e-24) return nullptr;
  const Vector32 normal = unit(span).as<float>();
  geometry_.triangles.push_back({a.as<float>(), b.as<float>(), c.as<float>()});
  return &geometry_.facets.emplace_back(
      Facet{{normal, normal, normal}, normal, static_cast<float>(length(span) / 2)});
}

Finish& FacetBuilder::add_finish(std::uint32_t surface) {
  geometry_.facets.back().finish = static_cast<std::uint32_t>(geometry_.finishes.size());
  return geometry_.finishes.emplace_back(
      Finish{.gradients = gradients_of(latest_corners_), .surface = surface});
}

std::uint32_t FacetBuilder::used(std::uint32_t given) {
  const auto [entry, is_new] = used_by_given_.try_emplace(given, used_.size());
  if (is_new) used_.push_back(given_[given]);
  return entry->second;
}

std::uint32_t FacetBuilder::used(std::uint32_t index, const scene::Material& material) {
  const auto [entry, is_new] = used_by_material_.try_emplace(index, used_.size());
  if (is_new) used_.push_back(surface_of(material));
  return entry->second;
}

void FacetBuilder::add(const scene::Triangle& face, const scene::Scene& from, std::uint32_t part) {
  Facet* const facet = add_facet(face.corners);
  if (facet == nullptr) return;
  facet->material = face.material;
  facet->part = part;
  has_normals_.push_back(face.has_normals());
  if (face.has_normals()) {
    facet->at_corners = face.normals;
    facet->bulges = bulges_of(geometry_.triangles.back(), *facet);
  }
  const scene::Material& material = from.materials[face.material];
  if (face.mapping != scene::no_mapping) {
    const scene::Mapping& mapping = from.mappings[face.mapping];
    Finish& finish = add_finish(used(mapping.surface));
    finish.places = mapping.places;
    finish.tints = mapping.tints;
  } else if (face.material < given_.size() && given_[face.material].is_unlit) {
    add_finish(used(face.material));
  } else if (material.coverage < 1 ||
             (material.emits_from_back != 0 && sum(material.emission) > 0)) {
    add_finish(used(face.material, material));
  }
}

void FacetBuilder::add(const scene::LitMesh& mesh, std::size_t face) {
  const auto [a, b, c] = mesh.faces[face];
  Facet* const facet = add_facet({mesh.positions[a], mesh.positions[b], mesh.positions[c]});
  if (facet == nullptr) return;
  const std::vector<Rgb>& light = mesh.shown_light();
  facet->at_corners = {light[a], light[b], light[c]};
  if (const std::uint32_t paint = mesh.style_of(face).paint; paint != scene::LitMesh::no_paint)
    add_finish(used(paint)).places = {mesh.places[a], mesh.places[b], mesh.places[c]};
}

void FacetBuilder::pair_slab_faces(double metres) {
  std::vector<scene::Pane> panes;
  std::vector<Finish*> finishes;
  for (std::size_t index = 0; index < geometry_.facets.size(); ++index) {
    const Facet& facet = geometry_.facets[index];
    if (facet.finish == no_finish) continue;
    Finish& finish = geometry_.finishes[facet.finish];
    if (geometry_.surfaces[finish.surface].glazing == 0) continue;
    panes.push_back({.corners = geometry_.triangles[index],
                     .normal = facet.normal,
                     .is_half = geometry_.surfaces[finish.surface].bounds_solid});
    finishes.push_back(&finish);
  }
  scene::pair_slab_faces(panes, metres);
  for (std::size_t pane = 0; pane < panes.size(); ++pane)
    finishes[pane]->is_half = panes[pane].is_half;
}

void FacetBuilder::lift_decals() {
  const scene::RayScene rays(geometry_.triangles, Isa::portable);
  const auto is_opaque = [&](std::uint32_t index) {
    const std::uint32_t finish = geometry_.facets[index].finish;
    return finish == no_finish || geometry_.finishes[finish].is_opaque;
  };
  const auto corners_of = [&](std::uint32_t index) { return geometry_.triangles[index]; };
  std::vector<std::uint32_t> decals;
  for (std::uint32_t index = 0; index < geometry_.facets.size(); ++index) {
    const auto is_ground = [&](std::uint32_t other) {
      return is_opaque(other) || geometry_.facets[other].area > 1.5F * geometry_.facets[index].area;
    };
    if (!is_opaque(index) && is_decal(rays, geometry_.triangles[index], scene::lift_of_decals / 4,
                                      corners_of, is_ground))
      decals.push_back(index);
  }
  for (const std::uint32_t index : decals) {
    for (Vector32& corner : geometry_.triangles[index])
      corner += geometry_.facets[index].normal * scene::lift_of_decals;
  }
}

void FacetBuilder::finish(Edges edges, double unit_metres) {
  if (edges == Edges::smoothed && std::ranges::count(has_normals_, false) > 0)
    smooth_normals(geometry_, has_normals_);
  geometry_.surfaces = scene::FilteredSurfaces(std::move(used_));
  for (Finish& finish : geometry_.finishes) {
    const bool fades = geometry_.surfaces[finish.surface].alpha &&
                       std::ranges::min(finish.tints, {}, &scene::Rgba::alpha).alpha < 0.999F;
    finish.is_opaque = geometry_.surfaces.is_opaque(finish.surface) && !fades;
    geometry_.is_opaque &= finish.is_opaque;
  }
  // A bake has done the rest already.
  if (geometry_.is_baked || geometry_.is_opaque) return;
  pair_slab_faces(scene_.scale * unit_metres);
  lift_decals();
}

}  // namespace tessarun::render
