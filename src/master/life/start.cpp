#include "master/life/start.hpp"

#include <fmt/core.h>

#include "common/life/notation.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/released/inputs.hpp"
#include "worker/life/inspection.hpp"

namespace tessarun::master {
namespace {

using life::Edge;
using life::EngineKind;
using life::Grid;

constexpr std::pair<life::Coord, life::Coord> default_size{80, 25};
constexpr double default_share_of_memory = 0.8;

/// As in Slurm's --mem, a bare number is in megabytes.
double parse_memory(const std::string& text) {
  std::string amount = lower_case(text);
  if (amount.ends_with('b')) amount.pop_back();
  const auto unit = std::string_view("kmgt").find(amount.empty() ? ' ' : amount.back());
  const bool has_unit = unit != std::string_view::npos;
  const auto value = parse_amount(amount.substr(0, amount.size() - (has_unit ? 1 : 0)));
  if (!value) throw InputError("an amount such as 500M or 16G");
  return *value * static_cast<double>(std::uint64_t{1024} << (10 * (has_unit ? unit : 1)));
}

std::string size_text(const Grid& grid) {
  const auto side = [](const life::Axis& axis) {
    return axis.is_open() ? "∞" : std::to_string(axis.size);
  };
  return side(grid.x) + "x" + side(grid.y);
}

}  // namespace

Options LifeStart::declare() {
  return {
      input_option("file", file_,
                   "RLE, plaintext, Life 1.05 or 1.06, or macrocell, gzipped or not (default: "
                   "random cells)"),
      {"--size", "WxH",
       "The board; 0 makes a side infinite (default: the file's, or else 80x25 if random)",
       Option::Role::value,
       [this](const std::string& text) { size_ = parse_size(text, 0, life::longest_side); }},
      choice_option("--boundary", edge_,
                    {{"torus", Edge::wrap},
                     {"dead", Edge::dead},
                     {"frozen", Edge::frozen},
                     {"open", Edge::open}},
                    "Default: the file's; else open, or torus with --size; frozen if random"),
      {"--rule", "RULE",
       "Any of two states and range 1, as Golly spells it (default: the file's, or B3/S23)",
       Option::Role::value, [this](const std::string& text) { rule_ = text; }},
      {"--random", "DENSITY",
       "Start with this share of the cells alive (default without a file: 0.5)",
       Option::Role::value,
       [this](const std::string& text) {
         density_ = parse_amount(text);
         if (density_.value_or(2) > 1) throw InputError("a number from 0 to 1");
       }},
      flag_option("--literal-b0", setup_.is_b0_literal,
                  "Keep the true cells of a B0 rule, which Golly inverts; needs a bounded board"),
      tuning(choice_option(
          "--engine", engine_,
          {{"auto", std::nullopt},
           {"dense", EngineKind::dense},
           {"tiles", EngineKind::tiles},
           {"hash", EngineKind::hash}},
          "For full boards, sparse patterns, or regular ones (default: whichever is fastest)")),
      tuning(choice_option("--kernel", setup_.method,
                           {{"tuned", life::Method::tuned}, {"reference", life::Method::reference}},
                           "A bit a cell, blocked in time (default), or a byte a cell")),
      tuning(choice_option("--threading", setup_.threading,
                           {{"threads", Threading::threads}, {"openmp", Threading::openmp}},
                           "Explicit threads and barriers (default), or OpenMP")),
      tuning(choice_option("--decomposition", setup_.decomposition,
                           {{"auto", life::Decomposition::automatic},
                            {"strips", life::Decomposition::strips},
                            {"blocks", life::Decomposition::blocks}},
                           "Each rank's part of the board (default: whichever should be faster)")),
      tuning(integer_option("--halo-depth", setup_.wanted_depth, 1, life::max_depth,
                            "Generations between halo exchanges (default: chosen for the board)")),
      {"--max-memory", "SIZE",
       "For each rank's cells, such as 4G (default: 80% of its share of the host's)",
       Option::Role::value,
       [this](const std::string& text) { memory_limit_bytes_ = parse_memory(text); }},
  };
}

void LifeStart::prepare(const Job& job) {
  if (!file_.empty() && density_)
    throw InputError(file_, "give either a file or --random, not both");
  if (!file_.empty()) read_file(job);
  if (pattern_.seems_cut_short)
    job.log.warn(file_.string() +
                 " has no closing ! and fewer rows than its header says; it may be cut short");
  choose_rule_and_grid();
  choose_b0(job);
  setup_.memory_limit_bytes = memory_limit_bytes_.value_or(
      default_share_of_memory * static_cast<double>(memory_per_rank(job.machines)));
  setup_.ranks = job.context.world.size();
  setup_.isa = job.context.isa;
  setup_.threads = job.context.crew.workers_on(0);
  if (file_.empty()) {
    place_soup(job);
  } else {
    place_pattern(job);
  }
  choose_engine(job);
}

void LifeStart::choose_engine(const Job& job) {
  std::string_view needs_dense;
  if (setup_.method != life::Method::tuned) needs_dense = "--kernel reference";
  if (setup_.wanted_depth > 0) needs_dense = "--halo-depth";
  if (setup_.decomposition != life::Decomposition::automatic) needs_dense = "--decomposition";
  if (setup_.is_b0_literal)
    needs_dense = "a B0 rule with its true cells, as a frozen border has them,";
  if (needs_dense.empty()) return;
  if (engine_.value_or(EngineKind::dense) != EngineKind::dense)
    throw InputError(
        fmt::format("{} is for --engine dense, not {}", needs_dense, name_of(*engine_)));
  engine_ = EngineKind::dense;
  const life::Setup plain = setup_.untwisted();
  const life::Partition partition = plain.partition_of(plain.frame_around(live_));
  if (setup_.decomposition == life::Decomposition::blocks && partition.columns == 1 &&
      setup_.ranks > 1)
    job.log.warn(
        "the ranks get strips; blocks need the tuned kernel, and 64 columns of cells each");
  const int deepest = plain.deepest_halo(partition);
  if (setup_.wanted_depth > deepest) {
    job.log.warn(fmt::format(
        "--halo-depth is {} here; the thinnest strip, the memory and --kernel reference limit it",
        deepest));
  }
}

void LifeStart::read_file(const Job& job) {
  if (std::error_code unknown; !is_regular_file(file_, unknown)) {
    piped_.emplace();
    pattern_ = life::read_pattern(
        file_, [&](life::Range run, life::Coord y) { piped_->emplace_back(run, y); });
    return;
  }
  const worker::SharedFile shared(job.context.world, file_);
  const auto head = shared.is_shared() ? life::read_rle_head(file_) : std::nullopt;
  auto slices = head ? shared.rle_slices(head->body) : std::nullopt;
  const auto joined = slices ? join_slices(file_, head.value(), *slices) : std::nullopt;
  if (joined && slices) slices_ = std::move(*slices);
  pattern_ = joined ? *joined : life::read_pattern(file_);
  takes_late_cxrle_ = pattern_.has_late_cxrle && released::took_late_cxrle(job.options.checkpoint);
  if (takes_late_cxrle_) pattern_ = life::read_pattern(file_, {}, true);
}

// Each flag overrides only its own part of what the file says.
void LifeStart::choose_rule_and_grid() {
  const bool rule_names_grid = rule_ && rule_->find(':') != std::string::npos;
  Grid grid;
  try {
    if (!rule_) setup_.rule = life::parse_rule(pattern_.rule);
    const bool is_overridden = rule_names_grid || edge_ == Edge::open || (edge_ && size_);
    if (!is_overridden) grid = life::parse_grid(pattern_.rule);
  } catch (const InputError& error) {
    throw InputError(file_, error.what());
  }
  if (pattern_.is_frozen && grid.edge() == Edge::dead)
    grid = Grid::with(Edge::frozen, grid.x.size, grid.y.size);
  if (rule_) setup_.rule = life::parse_rule(*rule_);
  if (rule_names_grid) grid = life::parse_grid(*rule_);

  const bool has_grid = grid.edge() != Edge::open;
  if (!size_ && has_grid) size_ = {grid.x.size, grid.y.size};
  if (!size_ && file_.empty()) size_ = default_size;
  if (!size_ && edge_.value_or(Edge::open) != Edge::open) {
    throw InputError(
        file_, fmt::format("it names no grid, so --boundary {} needs --size WxH", name_of(*edge_)));
  }
  const Edge usual = file_.empty() ? Edge::frozen : Edge::wrap;
  if (size_)
    setup_.grid =
        Grid::with(edge_.value_or(has_grid ? grid.edge() : usual), size_->first, size_->second);
  if (grid.is_twisted() && !edge_) {
    std::tie(grid.x.size, grid.y.size) = *size_;
    setup_.grid = life::parse_grid(grid_suffix(grid));
  }
}

void LifeStart::choose_b0(const Job& job) {
  // Golly has no frozen border, and its cells could not be inverted.
  setup_.is_b0_literal =
      setup_.rule.fills_void() &&
      (setup_.is_b0_literal || pattern_.is_b0_literal || setup_.grid.edge() == Edge::frozen ||
       released::took_b0_literally(job.options.checkpoint));
  if (!setup_.is_b0_literal) return;
  if (setup_.grid.can_grow()) {
    throw InputError(
        fmt::format("the true cells of {} would fill an infinite board at once; give "
                    "--size WxH and a --boundary other than open",
                    rule_text(setup_.rule)));
  }
  job.log.warn(
      "these are the true cells of a B0 rule, so their files do not carry to or from Golly");
}

void LifeStart::place_soup(const Job& job) {
  live_ = {life::Range::centred(size_->first), life::Range::centred(size_->second)};
  if (live_.empty()) throw InputError("random cells need a --size without a 0");
  soup_ = {live_, density_.value_or(soup_.density), job.options.seed};
  pattern_.patches = live_.area() * std::min(1.0 / (32 * 32), soup_.density);
}

void LifeStart::place_pattern(const Job& job) {
  if (size_ && edge_ == Edge::open)
    job.log.warn("an open board has no size, so any that is given is unused");
  placement_ = placement_of(pattern_, setup_.grid);
  if (pattern_.live.empty()) return;
  live_ = pattern_.live.shifted(placement_.first, placement_.second);
  if (setup_.grid.cells().contains(live_)) return;
  throw InputError(
      file_,
      fmt::format("the pattern is {}x{} with its corner at ({}, {}), which does not fit a {} "
                  "board centred on (0, 0); give a larger --size, or --boundary open",
                  live_.x.size(), live_.y.size(), live_.x.begin, live_.y.begin,
                  size_text(setup_.grid)));
}

worker::EnginePlan LifeStart::plan() const {
  const bool is_macrocell = pattern_.tree.has_value();
  const EngineKind best = LifePilot::first_engine(setup_, live_, pattern_.patches, is_macrocell);
  return plan_for({best, live_, pattern_.generation}, pattern_.patches);
}

worker::EnginePlan LifeStart::plan_for(worker::EnginePlan saved, double patches) const {
  const bool is_hashed_already = saved.kind == EngineKind::hash;
  saved.kind = engine_.value_or(saved.kind);
  const double bytes = setup_.bytes_for(saved.kind, saved.live, patches);
  if (bytes <= setup_.memory_limit_bytes || (is_hashed_already && saved.kind == EngineKind::hash))
    return saved;
  const life::Box frame =
      saved.kind == EngineKind::dense ? setup_.frame_around(saved.live) : saved.live;
  const std::string message = fmt::format(
      "a board of {}x{} needs {} a rank on {}, and the limit is {}; {}, or see --max-memory",
      frame.x.size(), frame.y.size(), bytes_text(bytes), counted(setup_.ranks, "rank"),
      bytes_text(setup_.memory_limit_bytes),
      engine_ && !file_.empty() ? "let the engine be chosen, use more nodes" : "use more nodes");
  throw file_.empty() ? InputError(message) : InputError(file_, message);
}

std::optional<LifePilot::Brief> LifeStart::brief(std::uint64_t last_generation) const {
  if (engine_) return std::nullopt;
  return LifePilot::Brief{last_generation, file_.empty()};
}

double LifeStart::most_checksummed_cells() const {
  const bool may_be_vast = pattern_.tree && setup_.grid.can_grow();
  return std::max({3e7, soup_.box.area(),
                   may_be_vast ? 0 : std::min(1e10, setup_.grid.whole_or(live_).area())});
}

Identity LifeStart::identity() const {
  Identity identity;
  identity.add("the rule", rule_text(setup_.rule))
      .add("the board", fmt::format("{}, {}", size_text(setup_.grid), name_of(setup_.grid.edge())))
      .add("the box of the first cells", fmt::format("{}x{} at {},{}", live_.x.size(),
                                                     live_.y.size(), live_.x.begin, live_.y.begin));
  if (setup_.grid.is_twisted()) identity.add("the joins of the board", grid_suffix(setup_.grid));
  if (setup_.rule.fills_void() && !setup_.is_b0_literal)
    identity.add(released::b0_field, "as in Golly");
  if (takes_late_cxrle_) identity.add(released::late_cxrle_field, "taken");
  if (file_.empty()) return identity.add("--random", soup_.density).add("--seed", soup_.seed);
  return identity.add("the CRC of the pattern", fmt::format("{:08x}", pattern_.text_checksum));
}

Bytes LifeStart::released_inputs() const {
  return released::life_inputs(setup_, soup_, live_, pattern_.text_checksum);
}

std::string LifeStart::description() const {
  const Grid& grid = setup_.grid;
  if (grid.is_twisted()) return rule_text(setup_.rule) + grid_suffix(grid);
  return fmt::format("{}, {}{}", rule_text(setup_.rule),
                     grid.edge() == Edge::open ? "" : size_text(grid) + ", ", name_of(grid.edge()));
}

std::string LifeStart::memory_limit_message() const {
  return fmt::format(
      "the pattern has outgrown the limit of {} a rank; use more nodes, or see --max-memory",
      bytes_text(setup_.memory_limit_bytes));
}

void LifeStart::fill(LifeBoard& board) const {
  if (file_.empty()) return board.fill(soup_);
  if (pattern_.tree) return board.load(*pattern_.tree);
  if (!slices_.empty())
    return board.read({.path = absolute(file_),
                       .slices = slices_,
                       .shift_x = placement_.first,
                       .shift_y = placement_.second});
  const auto require_unchanged = [this](bool is_unchanged) {
    if (!is_unchanged)
      throw std::runtime_error(file_.string() + " changed while it was being read");
  };
  board.add_runs([&](const life::RunSink& sink) {
    const life::RunSink place = [&](life::Range run, life::Coord y) {
      require_unchanged(pattern_.live.contains({run, {y, y + 1}}));
      sink(run.shifted(placement_.first), y + placement_.second);
    };
    if (piped_) {
      for (const auto& [run, y] : *piped_) place(run, y);
    } else {
      require_unchanged(life::read_pattern(file_, place, takes_late_cxrle_).text_checksum ==
                        pattern_.text_checksum);
    }
  });
}

}  // namespace tessarun::master
