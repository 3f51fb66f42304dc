#pragma once

// The inner loop over the data of list_layout.hpp, in two passes without an unpredictable branch.
// The first sifts the trials, and about half come through. Only those pay for a copy of the state.
// One pass that did both would hold too long a chain of loads for the processor to overlap.
//
// Invariant: a pool's trials lie in the order of their states, so the last one tells the top state.
//
// Include this inside a target region, after list_layout.hpp and <cstring>. `Target` is any type
// that is the region's own.

#include "common/puzzle/batch/list_layout.hpp"

namespace tessarun::puzzle::batch {

template <class Target, Sequel Next>
class ListStepper {
 public:
  static int step(const ListLevel& level, ListPool parents, int first, int top, ListPool children,
                  int& children_top) {
    std::array<Survivor, trials_per_batch> survivors;
    int nodes = 0;
    const Survivor* const end = sift(level, parents, first, top, survivors.data(), nodes);
    children_top = grow(level, parents, survivors.data(), end, children, children_top);
    return nodes;
  }

 private:
  using Trials = std::uint32_t __attribute__((vector_size(sizeof(Trial) * trials_per_store)));

  struct Survivor {
    Trial trial;
    CandidateRange next;
  };

  // Apart, each loop has the registers to itself.
  [[gnu::noinline]] static Survivor* sift(const ListLevel& level, ListPool parents, int first,
                                          int top, Survivor* out, int& nodes) {
    const auto* const states = reinterpret_cast<const std::uint8_t*>(parents.states);
    const Colour* const norths = &parents.states->open[level.next_column];
    const Colour* const wests = &parents.states->open[level.next_row];
    const Candidate* const candidates = level.candidates;
    const CandidateRange* const ranges = level.next_ranges;
    std::uint32_t fitting = 0;
    for (const Trial *trial = parents.trials + first, *end = parents.trials + top; trial != end;
         ++trial) {
      const std::size_t at = trial->state;
      const Candidate& candidate = candidates[trial->candidate];
      std::uint32_t word = 0;
      std::memcpy(&word, states + at + sizeof word * candidate.word, sizeof word);
      const std::uint32_t is_left = word >> (candidate.kind & 31U) & 1U;
      const std::size_t above = Next == Sequel::in_column ? candidate.south : norths[at];
      const std::size_t beside = Next == Sequel::in_row ? candidate.east : wests[at];
      std::uint32_t range = 0;
      std::memcpy(&range, &ranges[above * colours_per_key_row + beside], sizeof range);
      out->trial = *trial;
      std::memcpy(&out->next, &range, sizeof range);
      fitting += is_left;
      out += is_left & static_cast<std::uint32_t>(range != 0);  // An empty range starts at 0.
    }
    nodes = static_cast<int>(fitting);
    return out;
  }

  [[gnu::noinline]] static int grow(const ListLevel& level, ListPool parents,
                                    const Survivor* survivor, const Survivor* end,
                                    ListPool children, int top) {
    constexpr std::uint32_t state_bytes = sizeof(ListState);
    constexpr std::uint32_t state_step = state_bytes << 16;
    const auto* const states = reinterpret_cast<const std::uint8_t*>(parents.states);
    const Candidate* const candidates = level.candidates;
    const std::size_t column = level.column;
    const std::size_t row = level.row;
    const std::uint32_t free = top == 0 ? 0 : children.trials[top - 1].state / state_bytes + 1;
    ListState* child = children.states + free;
    Trial* out = children.trials + top;
    Trials links = Trials{0, 1, 2, 3, 4, 5, 6, 7} + free * state_step;
    for (; survivor != end; ++survivor, ++child, links += state_step) {
      const auto& parent = *reinterpret_cast<const ListState*>(states + survivor->trial.state);
      const Candidate& candidate = candidates[survivor->trial.candidate];
      Trials open;
      std::memcpy(&open, &parent.open, sizeof open);
      std::memcpy(&child->open, &open, sizeof open);
      KindSet taken;
      std::memcpy(&taken, &lone_kinds[candidate.kind], sizeof taken);
      child->left = parent.left ^ taken;
      // A colour that only the next cell meets is in its key already.
      if constexpr (Next != Sequel::in_column) child->open[column] = candidate.south;
      if constexpr (Next != Sequel::in_row) child->open[row] = candidate.east;
      std::uint32_t range = 0;
      std::memcpy(&range, &survivor->next, sizeof range);
      const std::size_t count = survivor->next.count;
      Trials trials = links + ((Trials{} + range) & 0xffffU);
      std::memcpy(out, &trials, sizeof trials);
      for (std::size_t done = trials_per_store; done < count; done += trials_per_store)
        [[unlikely]] {
          trials += trials_per_store;
          std::memcpy(out + done, &trials, sizeof trials);
        }
      out += count;
    }
    return static_cast<int>(out - children.trials);
  }
};

template <class Target>
ListStep select_list_step(Sequel sequel) {
  if (sequel == Sequel::in_row) return &ListStepper<Target, Sequel::in_row>::step;
  return sequel == Sequel::in_column ? &ListStepper<Target, Sequel::in_column>::step
                                     : &ListStepper<Target, Sequel::elsewhere>::step;
}

}  // namespace tessarun::puzzle::batch
