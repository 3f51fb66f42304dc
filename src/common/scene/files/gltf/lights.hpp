#pragma once

#include "common/scene/files/gltf/document.hpp"
#include "common/scene/files/gltf/nodes.hpp"
#include "common/scene/files/scene_builder.hpp"

namespace tessarun::scene::gltf {

/// Adds the node's KHR_lights_punctual light, if it has one that shines.
void add_light(const Document& document, const PlacedNode& node, SceneBuilder& builder);

}  // namespace tessarun::scene::gltf
