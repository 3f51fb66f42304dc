#include <array>

#include "common/puzzle/search.hpp"

namespace tessarun::puzzle {
namespace {

class ReferenceSearch final : public Search {
 public:
  ReferenceSearch(const Plan& plan, const Tree& tree)
      : pieces_(plan.puzzle.pieces), size_(tree.size), order_(tree.order), fixed_(size_.cells()) {
    for (const Hint& hint : plan.hints_in(tree)) fixed_[hint.cell] = hint.placement;
  }

  void advance(Task& task, Findings& findings, std::uint64_t budget,
               const OnPicture& on_picture) const override {
    Board board;
    for (std::size_t depth = 0; depth < task.path.size(); ++depth) put(board, task, depth);

    for (; budget > 0 && !task.branches.empty(); --budget) {
      for (std::size_t depth = task.branches.back().depth; depth < task.path.size(); ++depth) {
        board.used[task.path[depth].piece] = false;
      }
      task.enter_next_branch();
      put(board, task, task.path.size() - 1);
      ++findings.nodes;
      if (task.path.size() < order_.size()) {
        add_children(board, task);
      } else {
        ++findings.pictures;
        if (on_picture) on_picture(task);
      }
    }
  }

 private:
  struct Board {
    std::array<Sides, max_cells> cells{};
    std::array<bool, max_cells> used{};
  };

  void put(Board& board, const Task& task, std::size_t depth) const {
    const auto [piece, turns] = task.path[depth];
    board.cells[order_[depth]] = turned(pieces_[piece], turns);
    board.used[piece] = true;
  }

  void add_children(const Board& board, Task& task) const {
    const int cell = order_[task.path.size()];
    const Colour above = cell < size_.width ? rim : board.cells[cell - size_.width][south];
    const Colour left = cell % size_.width == 0 ? rim : board.cells[cell - 1][east];
    const std::optional<Placement>& fixed = fixed_[cell];
    for (int piece = 0; piece < size_.cells(); ++piece) {
      if (board.used[piece]) continue;
      for (std::uint8_t turns = 0; turns < 4; ++turns) {
        if (fixed && (fixed->piece != piece || fixed->turns != turns)) continue;
        const Sides sides = turned(pieces_[piece], turns);
        if (sides[north] == above && sides[west] == left && rim_of(sides) == size_.rim_at(cell)) {
          task.add_branch({static_cast<std::uint8_t>(piece), turns});
        }
      }
    }
  }

  std::vector<Sides> pieces_;
  Size size_;
  std::vector<std::uint8_t> order_;
  std::vector<std::optional<Placement>> fixed_;  ///< By cell.
};

}  // namespace

std::unique_ptr<Search> make_reference_search(const Plan& plan, const Tree& tree) {
  return std::make_unique<ReferenceSearch>(plan, tree);
}

}  // namespace tessarun::puzzle
