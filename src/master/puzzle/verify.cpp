#include <fmt/core.h>

#include <algorithm>

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/boards/verdict.hpp"
#include "common/store/archive.hpp"
#include "common/store/checksum.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"

namespace tessarun::master {
namespace {

using puzzle::Board;

constexpr std::size_t most_faults_shown = 10;

Option board_option(std::filesystem::path& target) {
  return required(input_option("board", target,
                               "JSON lines, one of Owen's solutions, or an e2.bucas.name link"));
}

Option picture_option(std::filesystem::path& target) {
  return output_option("-o,--picture", target, "Draw the board as SVG", {".svg"});
}

int badness_of(const puzzle::Verdict& verdict) {
  return static_cast<int>(!verdict.is_solution) + static_cast<int>(!verdict.faults.empty());
}

class BoardVerifier final : public Driver {
 public:
  Options declare() override {
    return input_.declare() + Options{board_option(source_), picture_option(picture_file_)};
  }

  void prepare(const Job& /*job*/) override {
    input_.read();
    read_boards(source_, input_.piece_list(), [&](Board board) {
      if (hashes_.size() == hashes_.capacity()) count_repeats();
      hashes_.push_back(hash_of(to_bytes(board)));
      puzzle::Verdict verdict = judge(board, input_.puzzle, input_.hints);
      solutions_ += verdict.is_solution ? 1 : 0;
      illegal_ += verdict.faults.empty() ? 0 : 1;
      if (++boards_ == 1 || badness_of(verdict) > badness_of(verdict_)) {
        shown_ = boards_;
        board_ = std::move(board);
        verdict_ = std::move(verdict);
      }
      return true;
    });
    count_repeats();
  }

  Outcome run(const Job& job) override {
    job.begin_writing();
    const std::vector<std::string>& faults = verdict_.faults;
    Outcome outcome;
    outcome.result = {{"valid", solutions_ == boards_},
                      {"boards", boards_},
                      {"solutions", solutions_},
                      {"illegal", illegal_},
                      {"repeats", repeats_},
                      {"board_number", shown_},
                      {"pieces_placed", verdict_.pieces_placed},
                      {"matched_edges", verdict_.matched_edges},
                      {"edges", board_.edges()},
                      {"faults", Json::array({faults.begin(), faults.end()})}};
    if (repeats_ > 0)
      outcome.summary.emplace_back("repeats",
                                   counted(repeats_, "board") + " seen earlier in the file");
    if (boards_ > 1)
      outcome.summary.emplace_back(
          "boards", fmt::format("{}, of which {} are solutions; the rest is about number {}",
                                boards_, solutions_, shown_));
    outcome.summary.emplace_back(
        "verdict", verdict_.is_solution ? "a solution"
                   : faults.empty()     ? "within the rules, but no solution"
                                    : "against the rules, with " + counted(faults.size(), "fault"));
    outcome.summary.emplace_back(
        "score", fmt::format("{} of {} edges, with {} of {} pieces", verdict_.matched_edges,
                             board_.edges(), verdict_.pieces_placed, board_.size.cells()));
    for (std::size_t index = 0; index < std::min(faults.size(), most_faults_shown); ++index)
      outcome.summary.emplace_back("fault", faults[index]);
    if (2 * std::ssize(faults) > verdict_.pieces_placed)
      outcome.summary.emplace_back(
          "note", "so many faults suggest other colour numbers, or a wrong --edge-order");
    if (illegal_ > 0)
      outcome.failures.push_back(fmt::format("{} against the rules; in number {}, {}",
                                             counted(illegal_, "board"), shown_, faults.front()));
    write_picture(picture_file_, board_, outcome);
    return outcome;
  }

 private:
  /// Drops them too, so that memory grows only with distinct boards.
  void count_repeats() {
    std::ranges::sort(hashes_);
    const std::size_t count = std::ranges::unique(hashes_).size();
    repeats_ += count;
    hashes_.resize(hashes_.size() - count);
    hashes_.reserve(2 * hashes_.size());
  }

  PuzzleInput input_;
  std::filesystem::path source_;
  std::filesystem::path picture_file_;
  std::vector<std::uint64_t> hashes_;
  std::uint64_t boards_ = 0;
  std::uint64_t solutions_ = 0;
  std::uint64_t illegal_ = 0;
  std::uint64_t repeats_ = 0;
  // The first board that is illegal, or else the first that is no solution, or else the first.
  std::uint64_t shown_ = 0;
  Board board_;
  puzzle::Verdict verdict_;
};

class BoardShower final : public Driver {
 public:
  Options declare() override {
    return Options{board_option(source_),
                   integer_option("--number", number_, 1, UINT64_MAX,
                                  "Which of a file's boards (default: 1)"),
                   picture_option(picture_file_)} +
           input_.declare("--pieces");
  }

  void prepare(const Job& job) override {
    if (input_.is_given()) input_.read();
    std::uint64_t boards = 0;
    read_boards(source_, input_.piece_list(), [&](Board board) {
      board_ = std::move(board);
      return ++boards < number_;
    });
    if (boards < number_)
      throw InputError(source_, fmt::format("--number is {}, but it holds {}", number_,
                                            counted(boards, "board")));
    if (input_.is_given() && !judge(board_, input_.puzzle, input_.hints).faults.empty())
      job.log.warn("the board is against the rules; puzzle verify says how");
  }

  Outcome run(const Job& job) override {
    job.begin_writing();
    Outcome outcome{
        .result = {{"matched_edges", board_.matched_edges()}, {"edges", board_.edges()}},
        .summary = {
            {"score", fmt::format("{} of {} edges", board_.matched_edges(), board_.edges())}}};
    report_board(board_, outcome);
    write_picture(picture_file_, board_, outcome);
    return outcome;
  }

 private:
  PuzzleInput input_;
  std::filesystem::path source_;
  std::uint64_t number_ = 1;
  std::filesystem::path picture_file_;
  Board board_;
};

}  // namespace

std::unique_ptr<Driver> make_board_verifier() { return std::make_unique<BoardVerifier>(); }

std::unique_ptr<Driver> make_board_shower() { return std::make_unique<BoardShower>(); }

}  // namespace tessarun::master
