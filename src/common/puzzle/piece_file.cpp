#include "common/puzzle/piece_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>
#include <span>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"
#include "common/text/text.hpp"

namespace tessarun::puzzle {
namespace {

namespace fs = std::filesystem;

constexpr int highest_colour = 255;

/// What a piece or a cell is, whichever way it is turned.
std::string_view role_of(RimPattern pattern) {
  constexpr RimPattern north_and_south = 1U << north | 1U << south;
  if (pattern == north_and_south || pattern == north_and_south << 1)
    return "two opposite rim sides";
  constexpr std::array<std::string_view, 5> by_count{
      "no rim side", "one rim side", "two adjacent rim sides", "three rim sides", "four rim sides"};
  return by_count[std::popcount(pattern)];
}

int cells_with_role(Size size, std::string_view role) {
  int count = 0;
  for (int cell = 0; cell < size.cells(); ++cell)
    count += role_of(size.rim_at(cell)) == role ? 1 : 0;
  return count;
}

/// The heading's, if it names the sides.
EdgeOrder order_in(const Table& table, const fs::path& name, const EdgeOrder& option) {
  const std::vector<std::string_view> sides = table.named_columns();
  if (sides.empty()) return option;
  if (sides.size() != 4)
    throw InputError(name, "a heading must name all of north, east, south and west");
  EdgeOrder order{};
  for (int column = 0; column < 4; ++column)
    order[column] = static_cast<Side>(std::string_view("nesw").find(sides[column].front()));
  if (option != clockwise_from_north && option != order)
    throw InputError(name, "its heading and --edge-order name the sides differently; drop one");
  return order;
}

class PieceParser {
 public:
  PieceParser(const Table& table, const fs::path& name, const EdgeOrder& order)
      : name_(name), order_(order), all_lines_(table.word_lines()), piece_lines_(all_lines_) {}

  Puzzle parse(std::optional<Size> size_option) {
    if (all_lines_.empty()) {
      throw InputError(name_, "the file lists no pieces; give one on each line, as four colours");
    }
    const std::optional<Size> header = take_header();
    if (header && size_option && *header != *size_option && header->transposed() != *size_option) {
      throw InputError(
          name_, all_lines_.front().number,
          fmt::format("the board is {}x{} here but {}x{} in --size; leave one out", header->width,
                      header->height, size_option->width, size_option->height));
    }
    for (const WordLine& line : piece_lines_) puzzle_.pieces.push_back(read_piece(line));
    puzzle_.size = size_option ? *size_option : header ? *header : implied_size();
    check_piece_count();
    check_rims(!size_option && !header);
    return puzzle_;
  }

 private:
  /// Saturates, so that a huge number is reported as out of range.
  [[nodiscard]] int whole_number(const WordLine& line, std::string_view word) const {
    // Spreadsheets and numpy may write 7 as 7.0 or 7e+00.
    const std::optional<double> value = parse_amount(word);
    if (!value || *value != std::floor(*value)) {
      throw InputError(name_, line.number,
                       fmt::format("{} is not a whole number of 0 or more; correct it, or start "
                                   "the line with # if it is a title or a note",
                                   quoted_word(word)));
    }
    return static_cast<int>(std::min<double>(*value, INT32_MAX));
  }

  std::optional<Size> take_header() {
    const WordLine& line = all_lines_.front();
    if (line.words.size() != 2) return std::nullopt;
    piece_lines_ = piece_lines_.subspan(1);
    const Size size{whole_number(line, line.words[0]), whole_number(line, line.words[1])};
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side) {
      throw InputError(
          name_, line.number,
          fmt::format("a board of {} by {} is outside the limits: each side is 1 to {}",
                      quoted_word(line.words[0]), quoted_word(line.words[1]), max_side));
    }
    return size;
  }

  Sides read_piece(const WordLine& line) {
    std::vector<int> colours;
    for (const std::string_view word : line.words) colours.push_back(whole_number(line, word));
    if (colours.size() != 4) {
      throw InputError(name_, line.number,
                       fmt::format("a piece is four colours, but this line has {}",
                                   counted(colours.size(), "number")));
    }
    Sides sides{};
    for (int side = 0; side < 4; ++side) {
      if (colours[side] > highest_colour) {
        throw InputError(name_, line.number,
                         fmt::format("colour {} is too high: colours are numbered 0 to {}",
                                     quoted_word(line.words[side]), highest_colour));
      }
      sides[order_[side]] = static_cast<Colour>(colours[side]);
      if (colours_seen_.insert(sides[order_[side]]).second &&
          colours_seen_.size() > max_colours + 1) {
        throw InputError(name_, line.number,
                         fmt::format("colour {} is one too many: the limit is {} besides the rim",
                                     colours[side], max_colours));
      }
    }
    return sides;
  }

  /// Of the boards with as many cells as there are pieces, the one whose border suits them best.
  [[nodiscard]] Size implied_size() const {
    const auto count = std::ssize(puzzle_.pieces);
    int rim_sides = 0;
    for (const Sides& sides : puzzle_.pieces) rim_sides += std::popcount(rim_of(sides));
    const auto misfit = [=](Size size) {
      return std::abs(2 * (size.width + size.height) - rim_sides);
    };
    std::optional<Size> best;
    for (int width = 1; width <= max_side; ++width) {
      const Size size{width, static_cast<int>(count / width)};
      if (size.cells() != count || size.height > width) continue;
      if (!best || misfit(size) < misfit(*best)) best = size;
    }
    if (best) return *best;
    throw InputError(
        name_, piece_lines_.back().number,
        fmt::format("the list ends after {} pieces, which fill no board of up to {}x{}; "
                    "look for a missing or repeated line",
                    count, max_side, max_side));
  }

  void check_piece_count() const {
    const Size size = puzzle_.size;
    if (std::ssize(piece_lines_) == size.cells()) return;
    const WordLine& line =
        std::ssize(piece_lines_) > size.cells() ? piece_lines_[size.cells()] : all_lines_.back();
    throw InputError(
        name_, line.number,
        fmt::format("a {}x{} board needs {}, but the file lists {}; correct the list "
                    "or the size",
                    size.width, size.height, counted(size.cells(), "piece"), piece_lines_.size()));
  }

  void check_rims(bool size_is_implied) const {
    const Size size = puzzle_.size;
    std::multiset<std::string_view> roles;
    for (std::size_t piece = 0; piece < puzzle_.pieces.size(); ++piece) {
      const std::string_view role = role_of(rim_of(puzzle_.pieces[piece]));
      roles.insert(role);
      const int room = cells_with_role(size, role);
      if (static_cast<int>(roles.count(role)) <= room) continue;
      throw InputError(name_, piece_lines_[piece].number,
                       fmt::format("a {}x{} board has room for {} with {}, and this is one more; "
                                   "colour 0 is the rim, so check the zeros here and above{}",
                                   size.width, size.height, counted(room, "piece"), role,
                                   size_is_implied ? ". That size follows from the number of "
                                                     "pieces, so a line may be missing or repeated"
                                                   : ""));
    }
  }

  const fs::path& name_;
  EdgeOrder order_;
  std::vector<WordLine> all_lines_;
  std::span<const WordLine> piece_lines_;
  std::set<Colour> colours_seen_{rim};
  Puzzle puzzle_;
};

}  // namespace

Puzzle parse_pieces(std::string_view text, const fs::path& name, std::optional<Size> size,
                    const EdgeOrder& order) {
  const Table table(Bytes(text), name,
                    {{"north", "n", "top", "up"},
                     {"east", "e", "right"},
                     {"south", "s", "bottom", "down"},
                     {"west", "w", "left"}});
  return PieceParser(table, name, order_in(table, name, order)).parse(size);
}

Puzzle read_piece_file(const fs::path& path, std::optional<Size> size, const EdgeOrder& order) {
  return parse_pieces(read_file(path, max_piece_file_bytes), path, size, order);
}

}  // namespace tessarun::puzzle
