#pragma once

// What passes between rank 0 and the workers. "Brightness" is the sum of a colour's channels.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "common/radiosity/problem.hpp"
#include "common/radiosity/short_rgb.hpp"
#include "common/system/pages.hpp"

namespace tessarun::radiosity {

using ElementId = std::uint32_t;

/// Samples come in groups of this many, each of them spread evenly.
inline constexpr std::uint32_t samples_per_group = 16;
inline constexpr ElementId no_element = ~ElementId{0};

/// Leads from an element to the child that holds a point (u, v) of their patch.
struct Fork {
  float per_u = 0;
  float per_v = 0;
  float offset = -1;
  ElementId first = 0;  ///< A leaf leads to itself.

  [[nodiscard]] ElementId next(float u, float v) const {
    return first + static_cast<ElementId>(per_u * u + per_v * v + offset > 0);
  }
};

struct Reflection {
  Rgb reflected;
  /// The element counts as one source for rays longer than this, and never if a contact divides it.
  float reach = 0;
};

/// A leaf so bright that rays are aimed at it, as at a lamp: a patch of sun, say.
struct HotSpot {
  ElementId leaf = 0;
  std::uint32_t patch = 0;
  Patch shape;
};

/// What rank 0 tells the ranks before a pass.
struct SourceChanges {
  /// Each makes the next two elements.
  struct Split {
    ElementId element = 0;
    std::array<float, 3> line{};  ///< As in Fork.
  };

  std::vector<float> new_reaches;  ///< Of the elements that have been added, as leaves.
  std::vector<Split> splits;
  std::vector<float> split_reaches;  ///< Only links need them, so later passes have none.
  // Of all the leaves, in their order: one list or the other, or neither if all are dark.
  std::vector<Rgb> reflected;
  std::vector<ShortRgb> roughly_reflected;
  std::vector<HotSpot> hot_spots;
  bool wants_links = false;
  std::size_t next_elements = 0;  ///< About how many the next round will have.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, new_reaches, splits, split_reaches, reflected, roughly_reflected,
                  hot_spots, wants_links, next_elements);
  }
};

/// The elements as rays find them, during one pass. Patch p's tree starts at element p.
struct Sources {
  std::vector<Fork> forks;
  std::vector<Reflection> reflections;
  std::vector<HotSpot> hot_spots;
  bool wants_links = false;
  std::size_t next_elements = 0;

  [[nodiscard]] ElementId leaf_at(ElementId element, float u, float v) const {
    while (forks[element].first != element) element = forks[element].next(u, v);
    return element;
  }

  /// The largest element around the point that is small for a ray of this length.
  [[nodiscard]] ElementId source_at(ElementId element, float u, float v, float distance) const {
    while (forks[element].first != element && reflections[element].reach > distance) {
      element = forks[element].next(u, v);
    }
    return element;
  }

  void make_room_for(std::size_t elements) {
    make_room(forks, elements);
    make_room(reflections, elements);
  }

  void apply(SourceChanges changes) {
    make_room_for(forks.size() + changes.new_reaches.size());
    for (const float reach : changes.new_reaches) {
      forks.push_back({.first = static_cast<ElementId>(forks.size())});
      reflections.push_back({.reach = reach});
    }
    auto child = static_cast<ElementId>(forks.size() - 2 * changes.splits.size());
    for (const auto& [element, line] : changes.splits)
      forks[element] = {line[0], line[1], line[2], std::exchange(child, child + 2)};
    for (std::size_t split = 0; split < changes.split_reaches.size(); ++split)
      reflections[changes.splits[split].element].reach = changes.split_reaches[split];
    if (!changes.reflected.empty()) {
      set_light([&](std::size_t leaf) { return changes.reflected[leaf]; });
    } else if (!changes.roughly_reflected.empty()) {
      set_light([&](std::size_t leaf) { return changes.roughly_reflected[leaf].full(); });
    } else {
      for (Reflection& reflection : reflections) reflection.reflected = {};
    }
    hot_spots = std::move(changes.hot_spots);
    wants_links = changes.wants_links;
    next_elements = changes.next_elements;
  }

 private:
  /// Inner elements get the next leaf's, which no ray reads; a branch would cost more.
  void set_light(const auto& of_leaf) {
    std::size_t leaves = 0;
    for (ElementId id = 0; id < forks.size(); ++id) {
      reflections[id].reflected = of_leaf(leaves);
      leaves += forks[id].first == id ? 1 : 0;
    }
  }
};

/// A leaf or a sensor that is to gather light: a triangle of ray origins, and the samples to take.
struct Receiver {
  std::uint32_t id = 0;
  Vector32 corner;
  Vector32 edge1;
  Vector32 edge2;
  Vector32 normal;
  Rgb reflectance;
  std::uint32_t first_sample = 0;
  std::uint32_t samples = 0;
  /// Turns the brightness that it reflects into a share of all that its object reflects.
  float share_per_brightness = 0;
};

/// What a receiver's samples found. All but the irradiance is of the brightness that it reflects.
struct Estimate {
  std::uint32_t id = 0;
  std::uint32_t samples = 0;
  Rgb irradiance;
  /// How far a linear fit lies above the mean at the ends of edge1 and edge2.
  std::array<float, 2> tilt{};
  /// Of one sample, judged by how the groups differ; 0 if there is only one.
  float variance = 0;
  /// The variance between single samples, most of which a group evens out.
  float spread = 0;
};

/// Where one group of a receiver's rays ended. Each source stands for an equal form factor.
struct Links {
  ElementId receiver = 0;
  std::array<ElementId, samples_per_group> sources{};

  /// The share of the receiver's view that other faces fill.
  [[nodiscard]] double enclosure() const {
    return 1 - static_cast<double>(std::ranges::count(sources, no_element)) / samples_per_group;
  }
};

/// Light taken from a leaf by rays that were short for its size, in an integer so that the order of
/// summing changes nothing.
struct NearShare {
  static constexpr float unit = 0x1p-30F;

  ElementId source = 0;
  std::uint32_t units = 0;
};

/// A line along which another face stands on a patch or passes through it, or a cover ends.
struct Contact {
  std::uint32_t patch = 0;
  Vector32 from;
  Vector32 to;
};

/// The farm's task: receivers to gather for, or patches to find the contacts of.
struct Batch {
  std::vector<Receiver> receivers;
  std::uint32_t first_patch = 0;
  std::uint32_t end_patch = 0;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, receivers, first_patch, end_patch);
  }
};

/// The farm's result. The lists are in order of arrival, on which their readers must not depend.
struct Findings {
  std::vector<Contact> contacts;
  std::vector<Estimate> estimates;
  std::vector<Links> links;
  std::vector<NearShare> near_shares;
  std::uint64_t rays = 0;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, contacts, estimates, links, near_shares, rays);
  }
};

}  // namespace tessarun::radiosity
