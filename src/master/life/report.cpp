#include "master/life/report.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

using Figures = worker::Engine::Figures;

constexpr std::size_t most_ranks_listed = 16;

Json box_json(const life::Box& box) {
  if (box.empty()) return {};
  return Json::object(
      {{"x", box.x.begin}, {"y", box.y.begin}, {"width", box.x.size()}, {"height", box.y.size()}});
}

void report_ranks(const std::vector<Figures>& ranks, Outcome& outcome) {
  const auto busiest = std::ranges::max_element(ranks, {}, &Figures::compute_seconds);
  const auto idlest = std::ranges::min_element(ranks, {}, &Figures::compute_seconds);
  for (auto rank = ranks.begin(); rank != ranks.end(); ++rank) {
    outcome.ranks.push_back(
        {rank->compute_seconds, rank->blocks, {{"halo_wait_seconds", rank->wait_seconds}}});
    if (ranks.size() > most_ranks_listed && rank != busiest && rank != idlest) continue;
    outcome.summary.emplace_back(
        fmt::format("rank {}", rank - ranks.begin()),
        fmt::format("{} computing, {} waiting for halos", duration_text(rank->compute_seconds),
                    duration_text(rank->wait_seconds)));
  }
}

void report_work(const std::vector<Figures>& ranks, const life::Grid& grid,
                 const LifeCourse& course, double seconds, Outcome& outcome) {
  double updates = 0;
  double skipped = 0;
  for (const Figures& rank : ranks) {
    updates += rank.cell_updates;
    skipped += rank.skipped_updates;
  }
  // Weak scaling compares rates of work, so a board's must not depend on the engine.
  if (!grid.can_grow()) {
    const double computed = updates - skipped;
    updates = 0;
    for (const std::uint64_t generations : course.generations())
      updates += grid.whole_or({}).area() * static_cast<double>(generations);
    skipped = std::max(updates - computed, 0.0);
  }
  const auto whole = [](double count) { return Json::integer(fmt::format("{:.0f}", count)); };
  outcome.work = {{"cell_updates", whole(updates)},
                  {"skipped_updates", whole(skipped)},
                  {"halo_depth", ranks.front().depth}};
  if (updates == 0) return;
  const std::string skipping =
      skipped > 0 ? fmt::format(", {:.1f}% skipped as empty or settled", 100 * skipped / updates)
                  : "";
  outcome.summary.emplace_back(
      "updates", fmt::format("{:.0f}, at {} a second{}", updates,
                             with_si_prefix(updates / std::max(seconds, 1e-9)), skipping));
  if (ranks.front().depth > 0)
    outcome.summary.emplace_back("halo depth", std::to_string(ranks.front().depth));
}

void report_engines(const LifeBoard& board, const LifeCourse& course, Outcome& outcome) {
  std::string text;
  for (const auto kind :
       {life::EngineKind::dense, life::EngineKind::tiles, life::EngineKind::hash}) {
    const std::uint64_t generations = course.generations()[static_cast<int>(kind)];
    outcome.work.emplace_back(fmt::format("{}_generations", name_of(kind)), generations);
    if (generations > 0 || kind == board.engine())
      text += fmt::format("{}{} for {}", text.empty() ? "" : ", ", name_of(kind),
                          counted(generations, "generation"));
  }
  outcome.summary.emplace_back("engine", text);
}

}  // namespace

life::CellSummary report_life(const Job& job, const LifeStart& start, LifeBoard& board,
                              const LifeCourse& course, Outcome& outcome) {
  const auto has_checksum = [&](life::Count population) {
    return static_cast<double>(population) <= start.most_checksummed_cells();
  };
  const bool is_affordable = !board.is_hashed() || has_checksum(board.population());
  const life::CellSummary summary =
      board.summary(is_affordable ? life::Detail::checksum : life::Detail::extent);
  const std::string checksum = fmt::format("{:016x}", summary.checksum);
  outcome.result = {{"population", Json::integer(fmt::format("{}", summary.population))},
                    {"checksum", has_checksum(summary.population) ? Json(checksum) : Json()},
                    {"generation", board.generation()},
                    {"bounding_box", box_json(summary.live)}};
  outcome.summary = {
      {"population", fmt::format("{} at generation {}", summary.population, board.generation())},
      {"checksum", has_checksum(summary.population) ? checksum : "none for so many cells"},
      {"board", start.description()}};
  const std::vector<Figures> ranks = board.figures();
  report_work(ranks, start.setup().grid, course, job.compute_seconds(), outcome);
  report_engines(board, course, outcome);
  const Figures& first = ranks.front();
  outcome.work.insert(outcome.work.end(),
                      {{"block_columns", first.block_columns}, {"block_rows", first.block_rows}});
  if (first.block_columns > 1)
    outcome.summary.emplace_back(
        "blocks", fmt::format("{} across, {} down", first.block_columns, first.block_rows));
  report_ranks(ranks, outcome);
  if (outcome.ending == Ending::memory_limit)
    outcome.failures.push_back(start.memory_limit_message());
  return summary;
}

}  // namespace tessarun::master
