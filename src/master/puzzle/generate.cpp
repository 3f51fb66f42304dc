#include <fmt/ranges.h>

#include "common/io/files.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/generator.hpp"
#include "master/puzzle/commands.hpp"
#include "master/puzzle/input.hpp"

namespace tessarun::master {
namespace {

using puzzle::Strategy;

std::string text_of(const puzzle::Puzzle& puzzle) {
  std::string text = fmt::format("{} {}\n", puzzle.size.width, puzzle.size.height);
  for (const puzzle::Sides& sides : puzzle.pieces)
    text += fmt::format("{}\n", fmt::join(sides, " "));
  return text;
}

class PuzzleGenerator final : public Driver {
 public:
  Options declare() override {
    return {
        required(board_size_option([this](puzzle::Size size) { options_.size = size; },
                                   puzzle::max_board_side, "The board")),
        required(integer_option("--colours", options_.colours, 1, 255, "Not counting the rim")),
        integer_option("--frame-colours", options_.frame_colours, 2, 254,
                       "Keep this many of them for the edges along the frame (default: share all)"),
        choice_option("--strategy", options_.strategy,
                      {{"priority", Strategy::priority},
                       {"balanced-random", Strategy::balanced_random},
                       {"balanced-pivot", Strategy::balanced_pivot}},
                      "How colours are chosen (default: balanced-random)"),
        required(output_option("-o,--output", output_, "The pieces", {".txt"})),
        output_option("--solution", solution_file_, "The planted solution, as a JSON line",
                      {".jsonl"})};
  }

  void prepare(const Job& job) override {
    options_.seed = job.options.seed;
    const mpi::Phase phase = job.phase("compute");
    generated_ = generate(options_);

    if (std::max(options_.size.width, options_.size.height) > puzzle::max_side ||
        options_.colours > puzzle::max_colours) {
      job.log.warn("the other puzzle commands take at most 16x16 cells and 63 colours");
    }
  }

  Outcome run(const Job& job) override {
    job.begin_writing();
    std::vector<int> sides(options_.colours + 1);
    for (const puzzle::Sides& piece : generated_.puzzle.pieces) {
      for (const puzzle::Colour colour : piece) ++sides[colour];
    }
    const int most = std::max(*std::max_element(sides.begin() + 1, sides.end()), 80);
    Outcome outcome{.table = {"colour  edges"}};
    std::vector<Json> edges;
    for (int colour = 1; colour <= options_.colours; ++colour) {
      edges.emplace_back(sides[colour] / 2);
      outcome.table.push_back(
          fmt::format("{:>6} {:>6}  {}", colour, sides[colour] / 2,
                      std::string((sides[colour] * 40 + most - 1) / most, '#')));
    }
    outcome.result = {{"width", options_.size.width},
                      {"height", options_.size.height},
                      {"edges_by_colour", Json::array(edges)}};
    outcome.write_output("pieces", output_,
                         [&] { write_file(output_, text_of(generated_.puzzle)); });
    outcome.write_output("solution", solution_file_,
                         [&] { write_file(solution_file_, json_line(generated_.solution)); });
    return outcome;
  }

 private:
  puzzle::GeneratorOptions options_;
  std::filesystem::path output_;
  std::filesystem::path solution_file_;
  puzzle::Generated generated_;
};

}  // namespace

std::unique_ptr<Driver> make_puzzle_generator() { return std::make_unique<PuzzleGenerator>(); }

}  // namespace tessarun::master
