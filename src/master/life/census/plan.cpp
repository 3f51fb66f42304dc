#include "master/life/census/plan.hpp"

#include <fmt/core.h>

#include <boost/algorithm/string/split.hpp>

#include "common/life/census/apgcode.hpp"
#include "common/life/census/kernel.hpp"
#include "common/life/notation.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

using life::Edge;
using life::census::Ensemble;
using life::census::Symmetry;

constexpr std::uint64_t most_soups = 1'000'000'000'000'000;
constexpr std::uint64_t usual_soups = 10'000;
constexpr std::pair<life::Coord, life::Coord> usual_size{16, 16};
constexpr std::size_t most_ensembles = 1000;
constexpr double most_file_cells = 1e7;
constexpr life::Coord widest_file = 100'000'000;

std::vector<std::string> parted_by_commas(const std::string& text) {
  std::vector<std::string> items;
  boost::split(items, text, [](char letter) { return letter == ','; });
  return items;
}

/// A grid such as :T20,20 has a comma of its own, and so does a rule such as
/// R1,C0,M1,S3..4,B3..3,NM.
std::vector<std::string> rules_in(const std::string& text) {
  if (text.find("..") != std::string::npos) return {text};
  std::vector<std::string> rules;
  bool wants_height = false;
  for (const std::string& item : parted_by_commas(text)) {
    if (wants_height && item.find_first_not_of("0123456789+-* ") == std::string::npos) {
      rules.back() += "," + item;
    } else {
      rules.push_back(item);
    }
    wants_height = item.find(':') != std::string::npos;
  }
  return rules;
}

Option list_option(Option option) {
  option.repeats = true;
  return option;
}

}  // namespace

Options CensusPlan::declare() {
  std::vector<std::pair<std::string, Symmetry>> symmetries;
  for (const std::string_view name : life::census::symmetry_names)
    symmetries.emplace_back(name, static_cast<Symmetry>(symmetries.size()));
  const auto add_rules = [this](const std::string& text) {
    std::ranges::copy(rules_in(text), std::back_inserter(rules_));
  };
  const auto add_densities = [this](const std::string& text) {
    for (const std::string& item : parted_by_commas(text)) {
      densities_.push_back(parse_amount(item).value_or(2));
      if (densities_.back() > 1) throw InputError("numbers from 0 to 1, such as 0.5 or 0.1,0.2");
    }
  };
  return {
      input_option("file", file_, "A pattern to take the census of (default: random soups)"),
      integer_option("--soups", soups_, 1, most_soups,
                     "For each rule and density; raise it to extend a checkpoint (default: 10000)"),
      integer_option("--soup", only_soup_, 0, most_soups,
                     "Only the soup of this number, which -o can write as RLE"),
      {"--size", "WxH", "Of a soup, and of a bounded board (default: 16x16)", Option::Role::value,
       [this](const std::string& text) { size_ = parse_size(text, 1, life::longest_side); }},
      choice_option("--boundary", edge_,
                    {{"open", Edge::open},
                     {"torus", Edge::wrap},
                     {"dead", Edge::dead},
                     {"frozen", Edge::frozen}},
                    "Default: the rule's or the file's, or else open"),
      list_option({"--rule", "RULE", "One or several (default: the file's, or B3/S23)",
                   Option::Role::value, add_rules}),
      list_option({"--random", "DENSITY", "The share of live cells; one or several (default: 0.5)",
                   Option::Role::value, add_densities}),
      choice_option("--symmetry", symmetry_, symmetries,
                    "Of the soups (default: C1, which is none)"),
      integer_option("--max-generations", generation_limit_, 1, Ensemble::most_generations,
                     "A soup that has not settled by then is counted as such (default: 131072)"),
  };
}

std::uint64_t CensusPlan::soups() const {
  return has_file() || only_soup_ ? 1 : soups_.value_or(usual_soups);
}

void CensusPlan::read_file() {
  if (soups_ || only_soup_ || !densities_.empty() || symmetry_ != Symmetry::c1)
    throw InputError(file_, "give either a file or --soups, --random and --symmetry, not both");
  const life::RunSink keep = [&](life::Range run, life::Coord y) {
    if (static_cast<double>(runs_.size()) <= most_file_cells) runs_.emplace_back(run, y);
  };
  pattern_ = life::read_pattern(file_, keep);
  if (pattern_.live.empty()) throw InputError(file_, "it has no live cells");
  if (pattern_.population > most_file_cells ||
      std::max(pattern_.live.x.size(), pattern_.live.y.size()) > widest_file)
    throw InputError(file_, "a census takes up to 10 million cells, within 100 million a side");
  if (pattern_.tree) pattern_.tree->for_each_run(keep);
}

void CensusPlan::prepare(const Job& job) {
  if (soups_ && only_soup_) throw InputError("give either --soups or --soup, not both");
  if (has_file()) read_file();
  if (rules_.empty()) rules_ = {pattern_.rule};
  if (densities_.empty()) densities_ = {0.5};
  if (rules_.size() * densities_.size() > most_ensembles)
    throw InputError(
        fmt::format("a census takes up to {} pairs of a rule and a density", most_ensembles));
  for (const std::string& rule : rules_) {
    const Ensemble ensemble{.rule = life::parse_rule(rule),
                            .grid = grid_for(rule),
                            .symmetry = symmetry_,
                            .seed = job.options.seed,
                            .generation_limit = generation_limit_};
    has_file() ? add_file(ensemble) : add_soups(ensemble);
  }
  for (const Ensemble& ensemble : ensembles_) {
    if ((has_file() && ensemble.grid.can_grow()) ||
        ensemble.grid.whole_or(ensemble.box).area() <= Ensemble::most_cells)
      continue;
    throw InputError("a census takes soups and boards of up to 8192x8192 cells; see life run");
  }
}

life::Grid CensusPlan::grid_for(const std::string& rule) const {
  const life::Grid named =
      life::parse_grid(rule.find(':') != std::string::npos ? rule : pattern_.rule);
  const Edge edge = edge_.value_or(pattern_.is_frozen ? Edge::frozen : named.edge());
  if (edge == Edge::open) return {};
  if (has_file() && !size_ && named.edge() == Edge::open)
    throw InputError(
        file_, fmt::format("it names no grid, so --boundary {} needs --size WxH", name_of(edge)));
  if (named.edge() != Edge::open && (named.is_twisted() || named.can_grow()) && !(size_ && edge_))
    throw InputError(
        fmt::format("a census runs on the plane, a plain torus or a rectangle, and not on {}",
                    grid_suffix(named)));
  const auto [width, height] = size_.value_or(
      named.edge() == Edge::open ? usual_size : std::pair(named.x.size, named.y.size));
  return life::Grid::with(edge, width, height);
}

void CensusPlan::add_soups(Ensemble ensemble) {
  const auto [width, height] = size_.value_or(usual_size);
  ensemble.box =
      ensemble.grid.whole_or({life::Range::centred(width), life::Range::centred(height)});
  if (needs_square(symmetry_) && ensemble.box.x != ensemble.box.y)
    throw InputError(fmt::format("--symmetry {} needs a square --size",
                                 life::census::symmetry_names[static_cast<int>(symmetry_)]));
  for (const double density : densities_) {
    ensemble.density = density;
    ensembles_.push_back(ensemble);
  }
}

void CensusPlan::add_file(Ensemble ensemble) {
  const bool is_plane = ensemble.grid.can_grow();
  if (ensemble.rule.fills_void() && (!is_plane || pattern_.generation % 2 == 1))
    throw InputError(file_, "under B0, a census takes only an even generation on the plane");
  const auto [right, down] = is_plane ? std::pair(-pattern_.live.x.begin, -pattern_.live.y.begin)
                                      : placement_of(pattern_, ensemble.grid);
  ensemble.box = pattern_.live.shifted(right, down);
  if (!ensemble.grid.cells().contains(ensemble.box))
    throw InputError(
        file_, "the pattern does not fit the board; give a larger --size, or --boundary open");
  // In reading order, so that no two pieces overlap.
  std::ranges::sort(runs_, {},
                    [](const auto& run) { return std::pair(run.second, run.first.begin); });
  life::RunPacker packer(ensemble.grid.left(),
                         [&](const Bytes& batch) { ensemble.given += batch; });
  for (const auto& [run, y] : runs_) packer.add(run.shifted(right), y + down);
  packer.finish();
  ensembles_.push_back(std::move(ensemble));
}

void CensusPlan::check_for_explosions(const Job& job) const {
  constexpr std::uint64_t trials = 16;
  constexpr life::Coord widest_trial = 32;
  if (soups() <= trials) return;
  for (Ensemble trial : ensembles_) {
    if (!trial.grid.can_grow()) continue;
    trial.box =
        trial.box.within({life::Range::centred(widest_trial), life::Range::centred(widest_trial)});
    trial.generation_limit = std::min<std::uint64_t>(trial.generation_limit, 1 << 14);
    life::census::Kernel::Task task{.end = trials};
    life::census::Kernel::Result result;
    life::census::Kernel({trial}, job.context.isa).advance(task, result, UINT64_MAX);
    const std::uint64_t explosions =
        result.front().objects[std::string(life::census::exploding_code)];
    const std::string message =
        fmt::format("{} explodes: {} of {} trial soups grew past 100,000 cells",
                    rule_text(trial.rule), explosions, trials);
    if (explosions == trials && soups() > 64 * trials)
      throw InputError(
          message + ", so it leaves no ash to count; give --boundary torus, or up to 1024 soups");
    if (explosions >= trials / 4) job.log.warn(message + ", and those are slow");
  }
}

Identity CensusPlan::identity() const {
  std::string kinds;
  for (const Ensemble& ensemble : ensembles_)
    kinds += (kinds.empty() ? "" : "; ") + description(ensemble);
  Identity identity;
  identity.add("--max-generations", generation_limit_);
  if (only_soup_) identity.add("--soup", *only_soup_);
  identity.add("the kind of soup", kinds);
  if (!has_file()) return identity.add("--seed", ensembles_.front().seed);
  return identity.add("the CRC of the pattern", fmt::format("{:08x}", pattern_.text_checksum));
}

std::string CensusPlan::description(const Ensemble& ensemble) const {
  const life::Box box = ensemble.grid.whole_or(ensemble.box);
  const std::string cells =
      has_file() ? ""
                 : fmt::format(" at {}, {}", ensemble.density,
                               life::census::symmetry_names[static_cast<int>(symmetry_)]);
  return fmt::format("{}, {}x{}{}, {}", rule_text(ensemble.rule), box.x.size(), box.y.size(), cells,
                     name_of(ensemble.grid.edge()));
}

std::string CensusPlan::command_for_soup(const Ensemble& ensemble) const {
  return fmt::format(
      "tessarun life census --rule {} --size {}x{} --random {} --symmetry {} --boundary {} --seed "
      "{} -o soup.rle --soup",
      rule_text(ensemble.rule), ensemble.box.x.size(), ensemble.box.y.size(), ensemble.density,
      life::census::symmetry_names[static_cast<int>(symmetry_)], name_of(ensemble.grid.edge()),
      ensemble.seed);
}

}  // namespace tessarun::master
