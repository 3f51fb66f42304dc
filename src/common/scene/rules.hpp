#pragma once

#include <cstdint>

namespace tessarun::scene {

/// What a scene file means. A bake or a film whose checkpoint has no named fields was begun under
/// the `first` rules, and ends under them, since its stored work fits no other reading. Those took
/// each texture as its mean, lit no back, and ignored skins, morph weights and hidden nodes.
enum class Rules : std::uint8_t { current, first };

/// `unfolded` keeps what rests at a scale of 0 until an animation grows it. A Rig expects that.
enum class Stance : std::uint8_t { resting, unfolded };

struct Reading {
  Rules rules = Rules::current;
  Stance stance = Stance::resting;
  /// Whether a textured face is cut into pieces of even material. If not, it has only its Mapping.
  bool cuts_by_texture = true;
};

}  // namespace tessarun::scene
