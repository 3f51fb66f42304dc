// Makes a solvable puzzle whose pieces all differ, by colouring a board and cutting it up.
//
// The board is coloured row by row. A piece chooses its east and south colours, and keeps trying
// others while it repeats an earlier piece. The last row and column have too little choice to avoid
// every repeat, so a min-conflicts repair (Minton et al., 1992) then recolours single edges. Both
// sides of an edge change together, so the board stays solved.

#include "common/puzzle/generator.hpp"

#include <fmt/core.h>

#include <bit>
#include <numeric>
#include <unordered_map>

#include "common/math/random.hpp"
#include "common/text/errors.hpp"

namespace tessarun::puzzle {
namespace {

constexpr int most_colours = 255;

/// Whether the colours can make enough different corner, edge and interior pieces.
bool has_enough_looks(const GeneratorOptions& options) {
  const auto [width, height] = options.size;
  const double frame = options.frame_colours > 0 ? options.frame_colours : options.colours;
  const double inner = options.colours - options.frame_colours;
  if (options.size.is_strip())
    return options.size.cells() == 1 ||
           (frame >= 2 && frame * (frame + 1) / 2 >= options.size.cells() - 2);
  return frame >= 2 && frame * frame * inner >= 2 * (width + height - 4) &&
         (inner * inner * inner * inner + inner * inner + 2 * inner) / 4 >=
             (width - 2) * (height - 2);
}

class Colourer {
 public:
  explicit Colourer(const GeneratorOptions& options)
      : options_(options), size_(options.size), random_(options.seed), cells_(size_.cells()) {}

  std::optional<std::vector<Sides>> colour() {
    for (int cell = 0; cell < size_.cells(); ++cell) fill(cell);
    for (int attempt = 0; attempt < 20'000 + 20 * size_.cells() && repeats_ > 0; ++attempt)
      repair_one();
    return repeats_ == 0 ? std::optional(cells_) : std::nullopt;
  }

 private:
  static std::uint32_t look_of(const Sides& sides) {
    return std::bit_cast<std::uint32_t>(smallest_turn(sides));
  }

  [[nodiscard]] bool is_rim(int cell, int side) const {
    return (size_.rim_at(cell) >> (side & 3) & 1U) != 0;
  }

  /// The colours that an edge may have, in the order in which the strategy tries them.
  std::vector<Colour> choices_for(int cell, int side) {
    if (is_rim(cell, side)) return {rim};
    const bool is_in_frame = is_rim(cell, side + 1) || is_rim(cell, side + 3);
    const int first = is_in_frame ? 1 : options_.frame_colours + 1;
    const int last =
        is_in_frame && options_.frame_colours > 0 ? options_.frame_colours : options_.colours;
    std::vector<Colour> colours(last - first + 1);
    std::iota(colours.begin(), colours.end(), first);
    if (options_.strategy == Strategy::priority) return colours;
    shuffle(colours, random_);  // Settles ties.
    std::iter_swap(colours.begin(), std::ranges::min_element(colours, {}, [this](Colour colour) {
                     return uses_[colour];
                   }));
    if (options_.strategy == Strategy::balanced_pivot) {
      std::ranges::sort(colours.begin() + 1, colours.end(), {}, [this](Colour colour) {
        return (colour - pivot_ + options_.colours) % options_.colours;
      });
    }
    return colours;
  }

  void fill(int cell) {
    Sides& sides = cells_[cell];
    if (!is_rim(cell, north)) sides[north] = cells_[cell - size_.width][south];
    if (!is_rim(cell, west)) sides[west] = cells_[cell - 1][east];
    const std::vector<Colour> easts = choices_for(cell, east);
    ++uses_[easts.front()];
    const std::vector<Colour> souths = choices_for(cell, south);
    --uses_[easts.front()];
    std::size_t pair = 0;
    // Past the last pair it comes round to the first, and leaves the repeat to the repair.
    for (; pair <= easts.size() * souths.size(); ++pair) {
      sides[east] = easts[pair / souths.size() % easts.size()];
      sides[south] = souths[pair % souths.size()];
      if (!copies_.contains(look_of(sides))) break;
    }
    if (pair > 0) pivot_ = sides[south] % options_.colours + 1;
    ++uses_[sides[east]];
    ++uses_[sides[south]];
    count(cell, 1);
  }

  void count(int cell, int change) {
    int& copies = copies_[look_of(cells_[cell])];
    if (std::max(copies, copies + change) > 1) repeats_ += change;
    if ((copies += change) > 1) suspects_.push_back(cell);
    if (copies == 0) copies_.erase(look_of(cells_[cell]));
  }

  void recolour(int cell, int side, Colour colour) {
    const int other = size_.beside(cell, side);
    --uses_[cells_[cell][side]];
    ++uses_[colour];
    for (const auto& [place, its_side] : {std::pair{cell, side}, {other, (side + 2) & 3}}) {
      count(place, -1);
      cells_[place][its_side] = colour;
      count(place, 1);
    }
  }

  /// Gives one edge of a repeated piece the colour that leaves the fewest repeats, or now and then
  /// any colour, to get out of a dead end.
  void repair_one() {
    if (suspects_.empty()) suspects_.push_back(random_.below(size_.cells()));
    std::swap(suspects_.back(), suspects_[random_.next() % suspects_.size()]);
    const int cell = suspects_.back();
    const int side = random_.below(4);
    if (copies_.at(look_of(cells_[cell])) < 2 && suspects_.size() > 1) return suspects_.pop_back();
    if (is_rim(cell, side)) return;
    const std::size_t suspect_count = suspects_.size();
    std::vector<Colour> colours = choices_for(cell, side);
    if (colours.size() > 1) std::erase(colours, cells_[cell][side]);
    Colour best = colours[random_.next() % colours.size()];
    if (random_.below(20) != 0) {
      const Colour old = cells_[cell][side];
      const int repeats_before = repeats_;
      int fewest = repeats_before + 1;
      best = old;
      for (const Colour colour : colours) {
        recolour(cell, side, colour);
        if (repeats_ < fewest) best = colour;
        fewest = std::min(fewest, repeats_);
        if (fewest < repeats_before) break;
      }
    }
    suspects_.resize(suspect_count);
    recolour(cell, side, best);
  }

  GeneratorOptions options_;
  Size size_;
  KeyedRandom random_;
  std::vector<Sides> cells_;
  std::array<int, most_colours + 1> uses_{};
  int pivot_ = 1;
  std::unordered_map<std::uint32_t, int> copies_;  ///< By look.
  int repeats_ = 0;
  std::vector<int> suspects_;  ///< Cells that have been repeats.
};

std::optional<std::vector<Sides>> try_colouring(const GeneratorOptions& options) {
  // A small board can get stuck on its corners, and is cheap to begin again.
  const int tries = options.size.cells() <= max_cells ? 8 : 1;
  GeneratorOptions trial = options;
  for (int attempt = 0; attempt < tries && has_enough_looks(options);
       ++attempt, trial.seed = KeyedRandom(trial.seed).next()) {
    if (auto cells = Colourer(trial).colour()) return cells;
  }
  return std::nullopt;
}

[[noreturn]] void refuse(GeneratorOptions options) {
  const std::string start =
      fmt::format("--colours {} is too few to make the pieces of a {}x{} board distinct",
                  options.colours, options.size.width, options.size.height);
  while (++options.colours <= most_colours) {
    if (!has_enough_looks(options)) continue;
    if (options.size.cells() > 4 * max_cells)
      throw InputError(fmt::format("{}; at least {} are needed", start, options.colours));
    if (try_colouring(options))
      throw InputError(fmt::format("{}; {} are needed", start, options.colours));
    if (options.frame_colours > 0 &&
        options.colours > 4 * (options.size.width + options.size.height))
      break;
  }
  throw InputError(start + "; give more --frame-colours");
}

}  // namespace

Generated generate(const GeneratorOptions& options) {
  if (options.frame_colours >= options.colours) {
    throw InputError("--colours counts the --frame-colours too, so it must be the larger");
  }
  if (options.size.cells() == 2)
    throw InputError("the two pieces of such a board are always alike; give a larger --size");
  const std::optional<std::vector<Sides>> cells = try_colouring(options);
  if (!cells) refuse(options);
  KeyedRandom random(options.seed, {1});
  std::vector<int> homes(cells->size());
  std::iota(homes.begin(), homes.end(), 0);
  shuffle(homes, random);
  Generated generated{{options.size}, {options.size, std::vector<Board::Tile>(homes.size())}};
  for (const int home : homes) {
    generated.puzzle.pieces.push_back(turned((*cells)[home], random.below(4)));
    generated.solution.tiles[home] = {static_cast<int>(generated.puzzle.pieces.size()),
                                      (*cells)[home]};
  }
  return generated;
}

}  // namespace tessarun::puzzle
