#pragma once

#include "common/radiosity/batch.hpp"
#include "common/radiosity/gather/lights.hpp"
#include "common/radiosity/gather/sobol_blocks.hpp"
#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {

// Both kernels add a receiver's estimate to `findings`, and its links if the pass wants them. What
// they find depends on the receiver, the sources and the seed alone.

/// Packets of Sobol samples. Each is a cosine ray and a ray to a light, weighed against each other.
void gather_tuned(const TracedScene& traced, const Lights& lights, const SobolBlocks& sobol,
                  const Sources& sources, const Receiver& receiver, Findings& findings);

/// One random cosine ray at a time, which alone finds the emitting faces, and a ray to every lamp.
void gather_reference(const TracedScene& traced, const Sources& sources, const Receiver& receiver,
                      Findings& findings);

/// Adds the contacts that pass through the inside of `patch`.
void find_contacts(const TracedScene& traced, std::uint32_t patch, std::vector<Contact>& contacts);

/// Whether the segment, seen along `normal`, passes inside the triangle by more than `margin`.
[[nodiscard]] bool passes_inside(const std::array<Vector, 3>& corners, Vector normal, Vector from,
                                 Vector to, double margin);

}  // namespace tessarun::radiosity
