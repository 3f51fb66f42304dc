// The tuned search has two tiers. The top of the tree is walked node by node on the task's stack,
// which is what can be split and saved. From the depth at which a subtree is expected to fit the
// budget, it dives: the whole subtree goes to the BatchCounter.
//
// A dive is thrown away, and the node is walked instead, if the subtree proves far too large or if
// it holds a picture that must be listed. Only kept dives count, so `nodes` is exact.

#include <algorithm>
#include <mutex>
#include <optional>

#include "common/puzzle/batch/counter.hpp"
#include "common/puzzle/search.hpp"

namespace tessarun::puzzle {
namespace {

// Costs, in batched nodes.
constexpr std::uint64_t walk_cost = 32;
constexpr std::uint64_t dive_cost = 256;

// Shares of the budget. The gap between them keeps abandoned dives rare, though sizes vary widely.
constexpr double expected_dive_share = 0.5;
constexpr std::uint64_t abandoned_dive_budgets = 8;
// A dive that holds a picture is repeated one level down, so listing does better with small ones.
constexpr double listing_dive_share = 1.0 / 64;
// This many kept dives in one call mean that they are too small.
constexpr int too_many_dives = 64;

class TunedSearch final : public Search {
 public:
  TunedSearch(const Plan& plan, const Tree& tree, Isa isa)
      : subtree_nodes_(tree.subtree_nodes), walker_(plan, tree), isa_(isa) {
    // A strip has at most 16 pieces, and walking it takes no time.
    if (!tree.size.is_strip()) catalogue_.emplace(plan, tree);
  }

  void advance(Task& task, Findings& findings, std::uint64_t budget,
               const OnPicture& on_picture) const override {
    Slice(*this, task, findings, budget, on_picture).run();
  }

 private:
  /// One call of advance().
  class Slice {
   public:
    Slice(const TunedSearch& search, Task& task, Findings& findings, std::uint64_t budget,
          const OnPicture& on_picture)
        : search_(search),
          task_(task),
          findings_(findings),
          budget_(budget),
          on_picture_(on_picture),
          cells_(static_cast<int>(search.subtree_nodes_.size()) - 1),
          positions_(cells_ + 1, search.walker_.start()),
          sampled_dive_depth_(search.depth_of_subtrees_under(
              static_cast<double>(budget) *
              (on_picture ? listing_dive_share : expected_dive_share))) {
      for (int depth = 0; depth < std::ssize(task.path); ++depth) follow_path(depth);
    }

    void run() {
      while (spent_ < budget_ && !task_.branches.empty()) {
        task_.enter_next_branch();
        const int placed = static_cast<int>(task_.path.size());
        follow_path(placed - 1);
        ++findings_.nodes;
        spent_ += walk_cost;
        if (placed <= crowded_depth_) crowded_depth_ = cells_;

        if (placed == cells_) {
          ++findings_.pictures;
          if (on_picture_) on_picture_(task_);
        } else if (!should_dive(placed) || !dive(placed)) {
          search_.walker_.for_each_move(positions_[placed], placed, [this](Placement placement) {
            task_.add_branch(placement);
          });
        }
      }
      if (counter_) search_.give_back(std::move(counter_));
    }

   private:
    void follow_path(int depth) {
      positions_[depth + 1] = positions_[depth];
      search_.walker_.place(positions_[depth + 1], depth, task_.path[depth]);
    }

    [[nodiscard]] bool should_dive(int placed) const {
      return search_.catalogue_ && placed >= sampled_dive_depth_ + task_.dive_offset &&
             placed <= crowded_depth_;
    }

    /// Returns whether the subtree is done with.
    bool dive(int placed) {
      if (!counter_) counter_ = search_.borrow_counter();
      const std::uint64_t limit = std::min(budget_, UINT64_MAX / 16) * abandoned_dive_budgets;
      const batch::Tally tally = counter_->count(std::span(positions_).first(placed + 1), limit);
      spent_ += dive_cost + tally.nodes;
      if (!tally.complete) {
        task_.dive_offset = placed + 2 - sampled_dive_depth_;
        return false;
      }
      if (on_picture_ && tally.pictures > 0) {
        if (tally.nodes < tally.pictures * dive_cost) crowded_depth_ = placed;
        return false;
      }
      findings_.nodes += tally.nodes;
      findings_.pictures += tally.pictures;
      if (++kept_dives_ % too_many_dives == 0 && (!on_picture_ || task_.dive_offset > 0)) {
        task_.dive_offset = std::max(task_.dive_offset - 1, -sampled_dive_depth_);
      }
      return true;
    }

    const TunedSearch& search_;
    Task& task_;
    Findings& findings_;
    std::uint64_t budget_;
    const OnPicture& on_picture_;
    int cells_;
    std::vector<Position> positions_;  ///< By the number of the path's pieces placed.
    int sampled_dive_depth_;
    /// The path's node at this depth has so many pictures to list that walking it all is faster.
    int crowded_depth_ = cells_;
    std::unique_ptr<batch::BatchCounter> counter_;
    std::uint64_t spent_ = 0;
    int kept_dives_ = 0;
  };

  [[nodiscard]] int depth_of_subtrees_under(double nodes) const {
    const auto small =
        std::ranges::find_if(subtree_nodes_, [=](double size) { return size <= nodes; });
    return static_cast<int>(small - subtree_nodes_.begin());
  }

  // A counter's tables often serve the next slice too, and its memory is in the cache.
  [[nodiscard]] std::unique_ptr<batch::BatchCounter> borrow_counter() const {
    const std::scoped_lock lock(mutex_);
    if (idle_counters_.empty())
      return std::make_unique<batch::BatchCounter>(catalogue_.value(), isa_);
    auto counter = std::move(idle_counters_.back());
    idle_counters_.pop_back();
    return counter;
  }

  void give_back(std::unique_ptr<batch::BatchCounter> counter) const {
    const std::scoped_lock lock(mutex_);
    idle_counters_.push_back(std::move(counter));
  }

  std::vector<double> subtree_nodes_;
  Walker walker_;
  Isa isa_;
  std::optional<batch::Catalogue> catalogue_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<batch::BatchCounter>> idle_counters_;
};

}  // namespace

std::unique_ptr<Search> make_tuned_search(const Plan& plan, const Tree& tree, Isa isa) {
  return std::make_unique<TunedSearch>(plan, tree, isa);
}

}  // namespace tessarun::puzzle
