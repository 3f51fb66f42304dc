#pragma once

#include "common/radiosity/solution_stats.hpp"

namespace tessarun::radiosity {

/// About as many as first_mesh() makes.
[[nodiscard]] std::size_t first_elements(const Model& model, const Accuracy& accuracy);

/// The patches alone, with room for those.
[[nodiscard]] Solution uncut_mesh(const Model& model, const Accuracy& accuracy);

/// The mesh before any light is known: the `uncut` one, cut along the contacts, and halved down to
/// the base areas.
[[nodiscard]] Solution first_mesh(const Model& model, const Accuracy& accuracy, Solution uncut,
                                  std::vector<Contact> contacts);

/// If the links show that most of the area is open, as the ground round a house is, makes the mesh
/// finer where faces see each other, and returns true. The links must then be found again.
[[nodiscard]] bool refocus(const Model& model, const Accuracy& accuracy,
                           const std::vector<Links>& links, Solution& solution);

/// Splits the leaves across which the light changes much, as at a shadow's edge, and those that
/// give an object much of its light from close by.
class Refiner {
 public:
  // For each pass, these are called in turn; note() as often as findings come. The solution's tree
  // may change in no other way from the first call on.

  void look_ahead(const Solution& solution, Threads& threads);
  /// The estimates have been blended into the `illuminations`.
  void note(std::span<const Estimate> estimates, std::span<const Illumination> illuminations,
            Threads& threads);
  void note(std::span<const NearShare> near_shares);
  void refine(const Model& model, const Accuracy& accuracy, Solution& solution, Threads& threads);

 private:
  void grade(const Model& model, Solution& solution, Threads& threads);

  // By element, during a pass.
  std::vector<std::uint8_t> is_tilted_;
  std::vector<std::uint64_t> near_units_;

  // How far the tree had grown at the last grading. They only save time.
  ElementId graded_elements_ = 0;
  std::size_t graded_divisions_ = 0;
};

}  // namespace tessarun::radiosity
