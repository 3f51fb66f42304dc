#pragma once

#include <cstdint>

namespace tessarun::scene {

/// What a scene file means. A bake or a film whose checkpoint has no named fields was begun under
/// the `first` rules, and ends under them, since its stored work fits no other reading. Those took
/// each texture as its mean, lit no back, and ignored skins, morph weights and hidden nodes.
enum class Rules : std::uint8_t { current, first };

}  // namespace tessarun::scene
