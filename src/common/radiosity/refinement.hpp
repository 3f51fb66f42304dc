#pragma once

#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {

/// The mesh before any light is known: cut along the contacts, and halved down to the base areas.
[[nodiscard]] Solution first_mesh(const Model& model, const Accuracy& accuracy,
                                  std::vector<Contact> contacts);

/// If the links show that most of the area is open, as the ground round a house is, makes the mesh
/// finer where faces see each other, and returns true. The links must then be found again.
[[nodiscard]] bool refocus(const Model& model, const Accuracy& accuracy,
                           const std::vector<Links>& links, Solution& solution);

/// Splits the leaves across which the light changes much, as at a shadow's edge, and those that
/// give an object much of its light from close by.
void refine(const Model& model, const Accuracy& accuracy, const std::vector<NearShare>& near_shares,
            Solution& solution);

}  // namespace tessarun::radiosity
