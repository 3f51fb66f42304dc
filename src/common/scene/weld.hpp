#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "common/scene/vector.hpp"

namespace tessarun::scene {

/// Which corners are at one place. The places are numbered in the order in which they first occur.
struct Weld {
  /// `place_of(corner)` gives a Vector or a Vector32.
  Weld(std::uint32_t corners, const auto& place_of) : place_of_corner(corners) {
    constexpr std::uint32_t vacant = UINT32_MAX;
    const int bits = static_cast<int>(std::bit_width(corners + corners / 2 + 1U));
    std::vector<std::uint32_t> first_corners(std::size_t{1} << bits, vacant);
    for (std::uint32_t corner = 0; corner < corners; ++corner) {
      const auto place = place_of(corner);
      std::uint64_t hash = 0;
      for (int axis = 0; axis < 3; ++axis) {
        // Adding 0 turns -0 into 0.
        hash =
            (std::rotl(hash, 32) + std::rotl(std::bit_cast<std::uint64_t>(place[axis] + 0.0), 29)) *
            0x9e3779b97f4a7c15;
      }
      std::size_t slot = hash >> (64 - bits);
      while (first_corners[slot] != vacant && place_of(first_corners[slot]) != place)
        slot = (slot + 1) & (first_corners.size() - 1);
      if (first_corners[slot] == vacant) first_corners[slot] = corner;
      place_of_corner[corner] =
          first_corners[slot] == corner ? places++ : place_of_corner[first_corners[slot]];
    }
  }

  std::vector<std::uint32_t> place_of_corner;
  std::uint32_t places = 0;
};

}  // namespace tessarun::scene
