#include "common/puzzle/batch/list_counter.hpp"

#include <algorithm>

namespace tessarun::puzzle::batch {
namespace {

// A pool gains up to a batch of states while it has less than one. The odd line keeps the pools
// from sharing cache sets.
constexpr std::size_t states_per_pool = 2 * trials_per_batch + 1;
constexpr std::size_t keys = std::size_t{colours_per_key_row} * colours_per_key_row;

std::size_t key_of(const Catalogue::Turn& turn) {
  return (turn.ring >> 24) * colours_per_key_row + (turn.ring >> 16 & 0xff);
}

ListStep step_for(Sequel sequel, [[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  if (isa != Isa::portable) return avx2_list_step(sequel);
#endif
  return portable_list_step(sequel);
}

}  // namespace

ListCounter::ListCounter(const Catalogue& catalogue, Isa isa)
    : catalogue_(catalogue), no_ranges_(keys) {
  std::size_t longest = 0;
  for (const Catalogue::Group& group : catalogue.fit_groups()) {
    Lists& lists =
        lists_.emplace_back(Lists{group.turns, std::vector<Candidate>(group.turns.size()),
                                  std::vector<CandidateRange>(keys)});
    std::ranges::stable_sort(lists.turns, {}, key_of);
    for (const Catalogue::Turn& turn : lists.turns)
      longest =
          std::max(longest, std::ranges::equal_range(lists.turns, key_of(turn), {}, key_of).size());
  }
  const std::vector<Catalogue::CellFacts>& cells = catalogue.cells();
  for (std::size_t depth = 0; depth < cells.size(); ++depth) {
    const bool is_last = depth + 1 == cells.size();
    const Catalogue::CellFacts& cell = cells[depth];
    const Catalogue::CellFacts& next = cells[is_last ? depth : depth + 1];
    const Sequel beyond_row = next.column == cell.column ? Sequel::in_column : Sequel::elsewhere;
    levels_.push_back({.candidates = lists_[cell.fit_group].candidates.data(),
                       .next_ranges = (is_last ? no_ranges_ : lists_[next.fit_group].ranges).data(),
                       .sequel = next.row == cell.row ? Sequel::in_row : beyond_row,
                       .column = cell.column,
                       .row = max_side + cell.row,
                       .next_column = next.column,
                       .next_row = max_side + next.row});
    steps_.push_back(step_for(levels_.back().sequel, isa));
  }
  // Not cleared, so that only the pages in use are mapped.
  trials_per_pool_ = trials_per_batch * (longest + 1) + 2UL * trials_per_store;
  states_ = std::make_unique_for_overwrite<ListState[]>((cells.size() + 1) * states_per_pool);
  trials_ = std::make_unique_for_overwrite<Trial[]>((cells.size() + 1) * trials_per_pool_);
}

void ListCounter::list_for(const Position& position, int depth) {
  listed_ = position;
  for (std::size_t group = 0; group < lists_.size(); ++group) {
    if (catalogue_.fit_groups()[group].last_depth < depth) continue;
    auto& [turns, candidates, ranges] = lists_[group];
    for (const Catalogue::Turn& turn : turns) ranges[key_of(turn)] = {};
    for (std::uint16_t size = 0; const Catalogue::Turn& turn : turns) {
      if (position.copies_left[turn.kind] == 0) continue;
      CandidateRange& range = ranges[key_of(turn)];
      if (range.count++ == 0) range.first = size;
      candidates[size++] = {.kind = static_cast<std::uint8_t>(turn.kind),
                            .word = static_cast<std::uint8_t>(turn.kind / 32),
                            .east = static_cast<Colour>(turn.ring),
                            .south = static_cast<Colour>(turn.ring >> 8)};
    }
  }
}

ListPool ListCounter::pool_at(std::size_t depth) const {
  return {&states_[depth * states_per_pool], &trials_[depth * trials_per_pool_]};
}

int ListCounter::start_from(const Position& position, int depth) const {
  const auto [state, trials] = pool_at(depth);
  state->left = KindSet{};
  for (std::size_t kind = 0; kind < catalogue_.kinds().size(); ++kind)
    state->left[kind / 32] |= std::uint32_t{position.copies_left[kind]} << kind % 32;
  state->open = catalogue_.open_colours(position);
  const ListLevel& level = levels_[depth];
  const CandidateRange range =
      lists_[catalogue_.cells()[depth].fit_group]
          .ranges[state->open[level.column] * colours_per_key_row + state->open[level.row]];
  for (int index = 0; index < range.count; ++index)
    trials[index] = {.candidate = static_cast<std::uint16_t>(range.first + index), .state = 0};
  return range.count;
}

Tally ListCounter::count(std::span<const Position> path, std::uint64_t node_limit) {
  const int start = static_cast<int>(path.size()) - 1;
  const auto end = static_cast<int>(levels_.size());
  if (!listed_ || !path.back().has_no_more_than(*listed_)) {
    const int top = std::max(start - most_spare_pieces, 0);
    list_for(path[top], top);
  }
  PoolTops tops{};
  tops[start] = start_from(path.back(), start);
  Tally tally;
  drain(tops, start, end, trials_per_batch, tally, node_limit, [&](int depth, int first) {
    const int nodes = steps_[depth](levels_[depth], pool_at(depth), first, tops[depth],
                                    pool_at(depth + 1), tops[depth + 1]);
    tops[depth] = first;
    tally.nodes += nodes;
    if (depth + 1 == end) tally.pictures += nodes;
  });
  if (!tally.complete) listed_.reset();  // The next subtrees lie deeper, and have shorter lists.
  return tally;
}

}  // namespace tessarun::puzzle::batch
