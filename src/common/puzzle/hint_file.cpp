#include <fmt/ranges.h>

#include <map>

#include "common/io/files.hpp"
#include "common/puzzle/hints.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"
#include "common/text/text.hpp"

namespace tessarun::puzzle {
namespace {

constexpr std::size_t largest_hint_bytes = std::size_t{1} << 20;
constexpr std::array side_names{"north", "east", "south", "west"};

struct Entry {
  std::size_t line = 0;
  Hint hint;
  Sides sides{};
};

class HintReader {
 public:
  HintReader(const std::filesystem::path& path, const Puzzle& puzzle, const EdgeOrder& edge_order)
      : path_(path),
        table_(read_file(path, largest_hint_bytes), path,
               {{"piece"},
                {"row"},
                {"column", "col"},
                {"clockwise_turns", "turns"},
                {"north"},
                {"east"},
                {"south"},
                {"west"},
                {"mandatory"}}),
        puzzle_(puzzle),
        edge_order_(edge_order) {}

  Hints read(bool mandatory_only) {
    const auto has_colours = [](const Table::Row& row) { return row.cells.size() > 5; };
    if (std::ranges::none_of(table_.rows(), has_colours))
      table_.assume_columns({"piece", "row", "column", "clockwise_turns", "mandatory"});
    for (const Table::Row& row : table_.rows()) {
      row_ = row;
      if (is_mandatory() || !mandatory_only) add(entry());
    }
    if (entries_.empty())
      throw InputError(path_,
                       mandatory_only
                           ? "no hint is marked as mandatory"
                           : "there is no hint; give each as piece,row,column,clockwise_turns");
    Hints hints;
    for (const auto& [cell, entry] : entries_) hints.push_back(entry.hint);
    return hints;
  }

 private:
  [[noreturn]] void refuse(const std::string& message) const { table_.refuse(row_, message); }

  [[nodiscard]] std::optional<std::string_view> word_in(std::string_view column) const {
    const std::string_view word = table_.text(row_, column);
    return word.empty() ? std::nullopt : std::optional(word);
  }

  [[nodiscard]] int number_in(std::string_view column, int lowest, int highest) const {
    const double number = table_.number(row_, column);
    if (number < lowest || number > highest || number != static_cast<int>(number)) {
      refuse(fmt::format("{} cannot be {}; it goes from {} to {}", column,
                         quoted_word(table_.text(row_, column)), lowest, highest));
    }
    return static_cast<int>(number);
  }

  [[nodiscard]] bool is_mandatory() const {
    const std::string word = lower_case(word_in("mandatory").value_or("no"));
    if (word == "yes" || word == "true" || word == "1") return true;
    if (word != "no" && word != "false" && word != "0")
      refuse(fmt::format("mandatory cannot be {}; give yes or no", quoted_word(word)));
    return false;
  }

  [[nodiscard]] Entry entry() const {
    const auto [width, height] = puzzle_.size;
    const int piece = number_in("piece", 1, width * height) - 1;
    const int cell = (number_in("row", 1, height) - 1) * width + number_in("column", 1, width) - 1;
    const Sides& own = puzzle_.pieces[piece];
    std::optional<Sides> colours;
    if (word_in("north") || word_in("east") || word_in("south") || word_in("west")) {
      for (int side = 0; Colour & colour : colours.emplace())
        colour = static_cast<Colour>(number_in(side_names[side++], 0, 255));
    }
    const int turns = colours && !word_in("clockwise_turns")
                          ? turns_to_show(own, *colours).value_or(0)
                          : number_in("clockwise_turns", 0, 3);
    if (colours && *colours != turned(own, turns)) refuse_colours(piece, turns, *colours);
    return {row_.line,
            {cell, {static_cast<std::uint8_t>(piece), static_cast<std::uint8_t>(turns)}},
            turned(own, turns)};
  }

  [[noreturn]] void refuse_colours(int piece, int turns, const Sides& colours) const {
    const Sides& own = puzzle_.pieces[piece];
    std::string message =
        fmt::format("piece {} with {} shows {}, not {}", piece + 1, counted(turns, "turn"),
                    fmt::join(turned(own, turns), " "), fmt::join(colours, " "));
    if (const auto right = turns_to_show(own, colours)) {
      message += "; " + advice_for(turns, *right);
    } else if (turns_to_show(own, {colours[0], colours[3], colours[2], colours[1]})) {
      message += "; those are its colours anticlockwise, so check --edge-order";
    } else {
      message +=
          "; no turn gives those, so the piece file may number its pieces or colours otherwise";
    }
    refuse(message);
  }

  [[nodiscard]] std::string advice_for(int turns, int right_turns) const {
    std::string letters;
    for (const Side side : edge_order_) letters += "nesw"[(side + right_turns - turns) & 3];
    return fmt::format(
        "it would fit with {}, or as it is if the piece file's columns are --edge-order {}",
        counted(right_turns, "clockwise turn"), letters);
  }

  /// Empty if it fits.
  [[nodiscard]] std::string misfit(int cell, const Sides& sides) const {
    const Size size = puzzle_.size;
    if (rim_of(sides) != size.rim_at(cell)) return "its rim sides are not those of the cell";
    for (int side = 0; side < 4; ++side) {
      const auto other = entries_.find(size.beside(cell, side));
      if (sides[side] == rim || other == entries_.end() ||
          other->second.sides[(side + 2) & 3] == sides[side])
        continue;
      return fmt::format("its colour {} meets colour {} of the hint on line {}", sides[side],
                         other->second.sides[(side + 2) & 3], other->second.line);
    }
    return "";
  }

  void add(const Entry& entry) {
    const auto [cell, placement] = entry.hint;
    for (const auto& [other_cell, other] : entries_) {
      if (other_cell == cell)
        refuse(fmt::format("line {} has already filled this cell", other.line));
      if (other.hint.placement.piece == placement.piece)
        refuse(fmt::format("line {} has already placed piece {}", other.line, placement.piece + 1));
    }
    if (const std::string reason = misfit(cell, entry.sides); !reason.empty()) {
      std::string advice = "no turn of it fits there";
      for (int turns = 0; turns < 4; ++turns) {
        if (misfit(cell, turned(puzzle_.pieces[placement.piece], turns)).empty())
          advice = advice_for(placement.turns, turns);
      }
      refuse(fmt::format("piece {}, showing {}, cannot lie in row {}, column {}: {}; {}",
                         placement.piece + 1, fmt::join(entry.sides, " "),
                         cell / puzzle_.size.width + 1, cell % puzzle_.size.width + 1, reason,
                         advice));
    }
    entries_[cell] = entry;
  }

  const std::filesystem::path& path_;
  Table table_;
  const Puzzle& puzzle_;
  EdgeOrder edge_order_;
  Table::Row row_;
  std::map<int, Entry> entries_;  ///< By cell.
};

}  // namespace

Hints read_hints(const std::filesystem::path& path, const Puzzle& puzzle,
                 const EdgeOrder& edge_order, bool mandatory_only) {
  return HintReader(path, puzzle, edge_order).read(mandatory_only);
}

}  // namespace tessarun::puzzle
