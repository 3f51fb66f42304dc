#include "master/puzzle/input.hpp"

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/layouts.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::master {
namespace {

puzzle::EdgeOrder parse_edge_order(const std::string& text) {
  constexpr std::string_view sides = "nesw";
  std::string letters = lower_case(text);
  if (const auto lines = split_into_word_lines(text, {});
      lines.size() == 1 && lines[0].words.size() == 4) {
    letters.clear();
    for (const std::string_view word : lines[0].words) letters += lower_case(word).front();
  }
  if (!std::ranges::is_permutation(letters, sides))
    throw InputError("n, e, s and w in the order of the file's columns, such as swne");
  puzzle::EdgeOrder order{};
  for (int column = 0; column < 4; ++column)
    order[column] = static_cast<puzzle::Side>(sides.find(letters[column]));
  return order;
}

}  // namespace

Options PuzzleInput::declare(const std::string& file_flag) {
  const Option file = input_option(file_flag.empty() ? "file" : file_flag, file_,
                                   "The pieces: an optional `W H` line, then four colours a line");
  return {
      file_flag.empty() ? required(file) : file,
      board_size_option([this](puzzle::Size size) { size_ = size; }, puzzle::max_side,
                        "The board, for a file without `W H` (default: what the pieces imply)"),
      {"--edge-order", "SIDES",
       "The sides that the file's columns are, such as swne (default: nesw)", Option::Role::value,
       [this](const std::string& text) { edge_order_ = parse_edge_order(text); }},
      input_option("--hints", hints_file_,
                   "Pieces to fix, as CSV: piece,row,column,clockwise_turns"),
      flag_option("--mandatory-only", mandatory_only_,
                  "Take only the hints that are marked as mandatory")};
}

void PuzzleInput::read() {
  if (mandatory_only_ && hints_file_.empty())
    throw InputError("--mandatory-only needs --hints FILE");
  const puzzle::EdgeOrder order = edge_order_.value_or(puzzle::clockwise_from_north);
  puzzle = puzzle::read_piece_file(file_, size_, order);
  if (!hints_file_.empty()) hints = puzzle::read_hints(hints_file_, puzzle, order, mandatory_only_);
}

Identity PuzzleInput::identity() const {
  return Identity()
      .add("the board", fmt::format("{}x{}", puzzle.size.width, puzzle.size.height))
      .add_hash("the pieces", stored_bytes(puzzle.pieces))
      .add_hash("the hints", stored_bytes(hints));
}

Option board_size_option(std::function<void(puzzle::Size)> set, int longest_side,
                         std::string help) {
  return {"--size", "WxH", std::move(help), Option::Role::value,
          [set = std::move(set), longest_side](const std::string& text) {
            const auto [width, height] = parse_size(text, 1, longest_side);
            set({static_cast<int>(width), static_cast<int>(height)});
          }};
}

Option puzzle_kernel_option(puzzle::Method& method) {
  return tuning(
      choice_option("--kernel", method,
                    {{"tuned", puzzle::Method::tuned}, {"reference", puzzle::Method::reference}},
                    "The batched search (default), or plain backtracking"));
}

void report_board(const puzzle::Board& board, Outcome& outcome) {
  const std::optional<std::string> link = viewer_link(board);
  outcome.table = text_picture(board);
  outcome.result.insert(outcome.result.end(),
                        {{"board", json_of(board)}, {"link", link ? Json(*link) : Json()}});
  outcome.summary.emplace_back("link", link.value_or("none, since the viewer has only 25 colours"));
}

void write_picture(const std::filesystem::path& path, const puzzle::Board& board,
                   Outcome& outcome) {
  outcome.write_output("picture", path, [&] { write_file(path, svg_picture(board)); });
}

}  // namespace tessarun::master
