#pragma once

#include <array>
#include <vector>

#include "common/radiosity/batch.hpp"

namespace tessarun::radiosity {

/// The emitting patches, the lamps and the hot spots, in a few groups of neighbours. A receiver
/// chooses a group by the light that it can expect from it, and then a member by its power.
class Lights {
 public:
  static constexpr int most_groups = 32;

  enum class Kind : std::uint8_t { patch, lamp, hot_spot };

  struct Emitter {
    Vector32 corner;  ///< Lifted off its patch, where shadow rays end. A lamp's position.
    Vector32 edge1;
    Vector32 edge2;
    Vector32 normal;
    Rgb emission;
    float coverage = 1;
    float power = 0;
    /// The chance of this one within its group; for a patch, per unit area.
    float density = 0;
    std::uint32_t group = 0;
    std::uint32_t index = 0;  ///< Of the patch, the lamp or the leaf.
    std::uint32_t patch = 0;  ///< Of a hot spot.
    Kind kind = Kind::patch;
  };

  /// One receiver's chances of each group.
  struct Odds {
    std::array<float, most_groups> chance{};
    std::array<float, most_groups> below{};  ///< The sum of the earlier chances.
    int last_possible = -1;
  };

  explicit Lights(const Problem& problem, const Sources& sources = {});

  [[nodiscard]] Odds odds_for(const Receiver& receiver) const;

  /// Picks by `number`, in [0, 1), within the `chosen` group, which is the last whose `below` does
  /// not exceed it. Stretches what is left of the number back to that range.
  [[nodiscard]] const Emitter& pick(const Odds& odds, int chosen, float& number) const {
    number = std::min((number - odds.below[chosen]) / odds.chance[chosen], 1.0F);
    const Group& group = groups_[chosen];
    return emitters_[group.end - group.first == 1 ? group.first : pick_member(group, number)];
  }

  /// Null if the patch emits nothing.
  [[nodiscard]] const Emitter* emitter_of(std::uint32_t patch) const {
    return emitter_of_patch_[patch] == no_element ? nullptr : &emitters_[emitter_of_patch_[patch]];
  }

  /// Null if the leaf is none.
  [[nodiscard]] const Emitter* hot_spot_of(ElementId leaf) const {
    return leaf >= emitter_of_leaf_.size() || emitter_of_leaf_[leaf] == no_element
               ? nullptr
               : &emitters_[emitter_of_leaf_[leaf]];
  }

 private:
  struct Group {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    Vector32 centre;
    Vector32 half_extent;
    Vector32 normal;  ///< The mean, by power.
    float power = 0;
  };

  [[nodiscard]] Group group_of(std::uint32_t first, std::uint32_t end) const;
  void divide(Group& group);
  [[nodiscard]] std::uint32_t pick_member(const Group& group, float& number) const;

  std::vector<Emitter> emitters_;
  std::vector<double> share_below_;  ///< By emitter: the earlier members' share of its group.
  std::vector<Group> groups_;
  std::vector<std::uint32_t> emitter_of_patch_;
  std::vector<std::uint32_t> emitter_of_leaf_;  ///< Empty without hot spots.
};

}  // namespace tessarun::radiosity
