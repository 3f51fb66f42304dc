#pragma once

#include "common/radiosity/batch.hpp"
#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {

/// Adds the contacts that pass through the inside of `patch`.
void find_contacts(const TracedScene& traced, std::uint32_t patch, std::vector<Contact>& contacts);

/// Whether the segment, seen along `normal`, passes inside the triangle by more than `margin`.
[[nodiscard]] bool passes_inside(const std::array<Vector, 3>& corners, Vector normal, Vector from,
                                 Vector to, double margin);

}  // namespace tessarun::radiosity
