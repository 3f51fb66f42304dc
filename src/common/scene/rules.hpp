#pragma once

#include <cstdint>

namespace tessarun::scene {

/// What a scene file means. A bake or a film whose checkpoint has no named fields was begun under
/// the `first` rules, and ends under them, since its stored work fits no other reading. Those took
/// each texture as its mean, lit no back, and ignored skins, morph weights and hidden nodes.
enum class Rules : std::uint8_t { current, first };

/// `unfolded` keeps what rests at a scale of 0 until an animation grows it. A Rig expects that.
enum class Stance : std::uint8_t { resting, unfolded };

/// For a bake, a textured face is cut into pieces of even material. For a film it has only its
/// Mapping, and its Surface has the maps that imitate light, which a bake computes itself.
enum class Purpose : std::uint8_t { bake, film };

struct Reading {
  Rules rules = Rules::current;
  Stance stance = Stance::resting;
  Purpose purpose = Purpose::bake;
};

}  // namespace tessarun::scene
