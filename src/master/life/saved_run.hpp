#pragma once

#include "common/store/layout.hpp"
#include "master/life/recorder.hpp"

namespace tessarun {

template <>
struct StoredLayout<life::Range> : Fields<&life::Range::begin, &life::Range::end> {};
template <>
struct StoredLayout<life::Box> : Fields<&life::Box::x, &life::Box::y> {};
template <>
struct StoredLayout<life::Macrocell::Node>
    : Packed<&life::Macrocell::Node::level, &life::Macrocell::Node::parts> {};
template <>
struct StoredLayout<master::LifeRecorder::History>
    : Fields<&master::LifeRecorder::History::populations,
             &master::LifeRecorder::History::gif_frames, &master::LifeRecorder::History::seen> {};

namespace master {

inline constexpr SealedFormat life_checkpoint_format{.magic = "TESSLIFE",
                                                     .noun = "Life checkpoint",
                                                     .version = 3,
                                                     .oldest = 2,
                                                     .last_without_fields = 2,
                                                     .last_with_hash = 2};

/// What a checkpoint holds before its cells.
struct SavedRunHead {
  std::uint64_t steps_done = 0;
  life::Box live;
  // For people.
  std::uint64_t steps_wanted = 0;
  std::string description{};

  life::EngineKind engine = life::EngineKind::dense;
  double patches = 0;      ///< As in life::Pattern.
  life::Macrocell tree{};  ///< The cells, if the engine is `hash`.
};

/// Fills in what `head` says of the cells.
void save_run(SealingBuffer& file, SavedRunHead head, const LifeRecorder::History& history,
              LifeBoard& board);

[[nodiscard]] SavedRunHead load_run_head(Unsealed& file, LifeRecorder::History& history);
/// After load_run_head(). If the file `is_shared`, each rank reads a part.
void load_run_cells(Unsealed& file, const SavedRunHead& head, bool is_shared, LifeBoard& board);

std::optional<double> describe_life_run(Unsealed& file, Outcome& outcome);

}  // namespace master
}  // namespace tessarun
