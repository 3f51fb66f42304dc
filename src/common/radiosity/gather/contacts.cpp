// Finds the lines on a patch across which its light may jump: where another face stands on it or
// passes through it, and where a flat cover just above it ends. Sphere queries list the faces
// nearby. Each is intersected with the patch's plane, and the segment is kept if clipping it to the
// patch leaves some of it. Heights within the ray gap count as 0, so faces that nearly touch do.
//
// The fine faces of a large scene search for nothing. A wall finds those that it passes through.

#include "common/radiosity/gather/gather.hpp"

#include <optional>

namespace tessarun::radiosity {
namespace {

constexpr float most_spheres = 64;
constexpr float shortest_cover = 4 * cover_height;

using Heights = std::array<float, 3>;

Heights heights_above(const Patch& base, const Patch& face) {
  Heights heights{};
  for (int corner = 0; corner < 3; ++corner) {
    const float height = dot(face.corners[corner] - base.corners[0], base.normal);
    heights[corner] = std::abs(height) > ray_gap ? height : 0;
  }
  return heights;
}

/// Where a face rises out of the plane that its heights are from.
std::optional<std::array<Vector32, 2>> footing(const Patch& other, Heights heights) {
  if (std::ranges::max(heights) <= 0 || std::ranges::min(heights) > 0) return std::nullopt;
  std::array<Vector32, 2> ends;
  int count = 0;
  for (int here = 0; here < 3; ++here) {
    const int next = (here + 1) % 3;
    if ((heights[here] > 0) == (heights[next] > 0)) continue;
    const float fraction = heights[here] / (heights[here] - heights[next]);
    ends[count++] = other.corners[here] + (other.corners[next] - other.corners[here]) * fraction;
  }
  if (length(ends[1] - ends[0]) < ray_gap) return std::nullopt;
  return ends;
}

/// Whether it rises out of the patch's plane, or lies flat just above it.
bool may_touch(const Patch& patch, const Patch& other) {
  const auto [lowest, highest] = std::ranges::minmax(heights_above(patch, other));
  if (lowest <= 0) return highest > 0;
  return highest <= cover_height && std::abs(dot(patch.normal, other.normal)) >= 0.99F;
}

/// A long, thin patch is covered by a row of small spheres: one large one would find too much.
/// Lists those that may touch it.
std::vector<std::uint32_t> patches_near(const TracedScene& traced, const Patch& patch) {
  auto [a, b, apex] = patch.corners;
  if (length(apex - a) > length(b - a)) std::swap(b, apex);
  if (length(apex - b) > length(b - a)) std::swap(a, apex);
  const float base = length(b - a);
  std::vector<std::uint32_t> found;
  if (base < ray_gap) return found;

  const float height = 2 * patch.area / base;
  const int spheres = static_cast<int>(std::clamp(base / (4 * height), 1.0F, most_spheres));
  const Vector32 step = (b - a) / static_cast<float>(spheres);
  const Vector32 start =
      a + step / 2 + (apex - a - (b - a) * (dot(apex - a, b - a) / (base * base))) / 2;
  const float radius =
      std::hypot(length(step), height) / 2 + (base > shortest_cover ? cover_height : 2 * ray_gap);
  const Vector32 along = (b - a) / base;
  const Vector32 across = cross(patch.normal, along);
  const float middle = dot(apex - a, across) / 2;
  const auto is_over = [&](const Patch& other) {
    const auto side = [&](int corner) { return dot(other.corners[corner] - a, across) - middle; };
    const float reach = std::abs(middle) + 2 * ray_gap;
    return std::min({side(0), side(1), side(2)}) < reach &&
           std::max({side(0), side(1), side(2)}) > -reach;
  };
  const std::function<void(std::uint32_t)> visit = [&](std::uint32_t index) {
    const Patch& other = traced.problem().patches[index];
    if (is_over(other) && may_touch(patch, other)) found.push_back(index);
  };
  for (int sphere = 0; sphere < spheres; ++sphere) {
    traced.opaque().visit_near(start + step * static_cast<float>(sphere), radius, visit);
  }
  if (spheres > 1) {
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
  }
  return found;
}

void add_if_inside(const std::vector<Patch>& patches, const Contact& contact,
                   std::vector<Contact>& contacts) {
  const Patch& patch = patches[contact.patch];
  const auto& [a, b, c] = patch.corners;
  if (passes_inside({a.as<double>(), b.as<double>(), c.as<double>()}, patch.normal.as<double>(),
                    contact.from.as<double>(), contact.to.as<double>(), ray_gap))
    contacts.push_back(contact);
}

}  // namespace

bool passes_inside(const std::array<Vector, 3>& corners, Vector normal, Vector from, Vector to,
                   double margin) {
  double enters = 0;
  double leaves = 1;
  for (int edge = 0; edge < 3; ++edge) {
    const Vector inward = unit(cross(normal, corners[(edge + 1) % 3] - corners[edge]));
    const double start = dot(from - corners[edge], inward) - margin;
    const double end = dot(to - corners[edge], inward) - margin;
    if (!(start > 0 || end > 0)) return false;
    if (start < 0) enters = std::max(enters, start / (start - end));
    if (end < 0) leaves = std::min(leaves, start / (start - end));
  }
  return enters < leaves;
}

void find_contacts(const TracedScene& traced, std::uint32_t patch, std::vector<Contact>& contacts) {
  const std::vector<Patch>& patches = traced.problem().patches;
  const Patch& floor = patches[patch];
  const auto& [a, b, c] = floor.corners;
  // No line can pass inside a sliver by the margin, and slivers come in crowds.
  if (2 * floor.area < 0.9F * ray_gap * (length(b - a) + length(c - b) + length(a - c))) return;
  const float finest = traced.problem().finest_detail;
  if (floor.longest_edge() < finest) return;
  const bool may_be_wall = floor.layer != Layer::back &&
                           traced.problem().material_of(patch).coverage == 1 &&
                           floor.longest_edge() > wall_in_details * finest;
  const auto add = [&](Vector32 from, Vector32 to) {
    add_if_inside(patches, {patch, from, to}, contacts);
  };
  for (const std::uint32_t index : patches_near(traced, floor)) {
    const Patch& other = patches[index];
    if (may_be_wall && other.longest_edge() < finest) {
      const auto ends = footing(floor, heights_above(other, floor));
      if (ends && length(ends->back() - ends->front()) > wall_in_details * finest)
        add_if_inside(patches, {index, ends->front(), ends->back()}, contacts);
    }
    if (other.layer == Layer::back || traced.problem().material_of(index).coverage < 1) continue;
    const Heights heights = heights_above(floor, other);
    if (const auto ends = footing(other, heights)) add(ends->front(), ends->back());
    if (std::ranges::min(heights) <= 0) continue;
    const auto below = [&](int corner) {
      return other.corners[corner % 3] - floor.normal * heights[corner % 3];
    };
    for (int edge = 0; edge < 3; ++edge) {
      if (length(below(edge + 1) - below(edge)) > shortest_cover) add(below(edge), below(edge + 1));
    }
  }
}

}  // namespace tessarun::radiosity
