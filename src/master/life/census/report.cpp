#include "master/life/census/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/life/census/apgcode.hpp"
#include "common/life/files/rle_writer.hpp"
#include "common/life/notation.hpp"
#include "common/page/form.hpp"
#include "common/text/text.hpp"
#include "embedded/census_html.hpp"
#include "embedded/census_js.hpp"

namespace tessarun::master {
namespace {

using life::census::Ensemble;
using life::census::Estimate;
using life::census::Tally;

constexpr std::size_t objects_in_summary = 12;

struct ObjectRow {
  std::string code;
  std::string_view name;
  std::uint64_t count;
  std::vector<std::uint64_t> samples;
};

/// The commonest first.
std::vector<ObjectRow> rows_of(const Ensemble& ensemble, const Tally& tally) {
  std::vector<ObjectRow> rows;
  rows.reserve(tally.objects.size());
  for (const auto& [code, count] : tally.objects)
    rows.push_back(
        {code, life::census::common_name(code, ensemble.rule), count, tally.samples.at(code)});
  std::ranges::stable_sort(rows, std::greater{}, &ObjectRow::count);
  return rows;
}

Estimate as_density(Estimate population, const Ensemble& ensemble) {
  const double area = ensemble.grid.cells().area();
  return {population.mean / area, population.standard_error / area};
}

Estimate final_density(const Ensemble& ensemble, const Tally& tally) {
  return as_density(life::census::estimate_of(tally.final_populations), ensemble);
}

/// The sampled generations, with their mean densities, until the last soup has settled.
std::vector<std::pair<std::uint64_t, Estimate>> density_curve(const Ensemble& ensemble,
                                                              const Tally& tally) {
  std::vector<std::pair<std::uint64_t, Estimate>> curve;
  if (tally.population_sums.empty()) return curve;
  const bool all_settled = life::census::total_of(tally.lifespans) == tally.soups;
  for (const std::uint64_t generation :
       life::census::sampled_generations(ensemble.generation_limit)) {
    curve.emplace_back(generation, as_density(tally.population_at(curve.size()), ensemble));
    if (all_settled && generation >= tally.longest.at(0).first) break;
  }
  return curve;
}

Json::Members members_of(Estimate estimate) {
  return {{"mean", estimate.mean}, {"standard_error", estimate.standard_error}};
}

Json::Members result_of(const Ensemble& ensemble, const Tally& tally) {
  Json::Members objects;
  for (const ObjectRow& row : rows_of(ensemble, tally)) objects.emplace_back(row.code, row.count);
  Json::Members lifespan = members_of(life::census::estimate_of(tally.lifespans));
  if (!tally.longest.empty()) lifespan.emplace_back("max", tally.longest.front().first);
  std::vector<Json> longest;
  longest.reserve(tally.longest.size());
  for (const auto& [generations, soup] : tally.longest)
    longest.push_back(Json::object({{"soup", soup}, {"lifespan", generations}}));
  Json::Members result{{"soups", tally.soups},
                       {"settled", life::census::total_of(tally.lifespans)},
                       {"objects", Json::object(objects)},
                       {"lifespan", longest.empty() ? Json() : Json::object(lifespan)},
                       {"longest_lived", Json::array(longest)}};
  if (!ensemble.grid.can_grow())
    result.emplace_back("density", Json::object(members_of(final_density(ensemble, tally))));
  return result;
}

std::string with_error(Estimate estimate, int decimals) {
  if (estimate.standard_error == 0) return fmt::format("{:.{}f}", estimate.mean, decimals);
  return fmt::format("{:.{}f} ± {:.{}f}", estimate.mean, decimals, estimate.standard_error,
                     decimals);
}

void list_commonest(const Ensemble& ensemble, const Tally& tally, Outcome& outcome) {
  const std::vector<ObjectRow> rows = rows_of(ensemble, tally);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const ObjectRow& row = rows[index];
    if (index >= objects_in_summary &&
        (row.code.starts_with('x') || outcome.table.size() > 2 * objects_in_summary))
      continue;
    std::string line = fmt::format("{:>12}  {:<20} {}", row.count, row.code, row.name);
    outcome.table.push_back(line.erase(line.find_last_not_of(' ') + 1));
  }
}

void summarise(const Ensemble& ensemble, const Tally& tally, Outcome& outcome) {
  std::uint64_t objects = 0;
  for (const auto& [code, count] : tally.objects) objects += count;
  outcome.summary.emplace_back(
      "objects", fmt::format("{} of {}", objects, counted(tally.objects.size(), "kind")));
  if (!tally.longest.empty()) {
    const auto [longest, soup] = tally.longest.front();
    outcome.summary.emplace_back(
        "lifespan", tally.soups == 1
                        ? counted(longest, "generation")
                        : fmt::format("{} generations, and {} in soup {}",
                                      with_error(life::census::estimate_of(tally.lifespans), 1),
                                      longest, soup));
  }
  if (!ensemble.grid.can_grow())
    outcome.summary.emplace_back("density", with_error(final_density(ensemble, tally), 6));
}

/// The columns rule and start_density.
std::string key_of(const CensusPlan& plan, const Ensemble& ensemble) {
  return csv_text(rule_text(ensemble.rule) + grid_suffix(ensemble.grid)) + "," +
         (plan.has_file() ? "" : fmt::format("{}", ensemble.density));
}

Json page_data(const CensusPlan& plan, const Ensemble& ensemble, const Tally& tally) {
  constexpr std::size_t most_drawn = 20'000;
  std::vector<Json> objects;
  for (const ObjectRow& row : rows_of(ensemble, tally)) {
    if (objects.size() == most_drawn) break;
    objects.push_back(Json::array(
        {row.code, row.name, row.count, Json::array({row.samples.begin(), row.samples.end()})}));
  }
  std::vector<Json> lifespans;
  for (const auto& [lifespan, count] : tally.lifespans)
    lifespans.push_back(Json::array({lifespan, count}));
  std::vector<Json> curve;
  for (const auto& [generation, density] : density_curve(ensemble, tally))
    curve.push_back(Json::array({generation, density.mean}));
  Json::Members members = result_of(ensemble, tally);
  std::erase_if(members, [](const auto& member) { return member.first == "objects"; });
  members.insert(members.end(),
                 {{"title", plan.description(ensemble)},
                  {"rule", rule_text(ensemble.rule)},
                  {"start", ensemble.density},
                  {"command", plan.has_file() ? "" : plan.command_for_soup(ensemble)},
                  {"kinds", tally.objects.size()},
                  {"objects", Json::array(objects)},
                  {"lifespans", Json::array(lifespans)},
                  {"curve", Json::array(curve)}});
  return Json::object(members);
}

}  // namespace

void CensusReport::add_to(Outcome& outcome) const {
  std::vector<Json> results;
  for (std::size_t index = 0; index < tallies.size(); ++index) {
    const Ensemble& ensemble = plan.ensembles()[index];
    outcome.summary.emplace_back(
        plan.has_file() ? "pattern" : "soups",
        (plan.has_file() ? "" : fmt::format("{} of ", tallies[index].soups)) +
            plan.description(ensemble));
    summarise(ensemble, tallies[index], outcome);
    Json::Members members = result_of(ensemble, tallies[index]);
    if (tallies.size() == 1) {
      outcome.result = members;
      return list_commonest(ensemble, tallies[index], outcome);
    }
    members.insert(members.begin(),
                   {{"rule", rule_text(ensemble.rule) + grid_suffix(ensemble.grid)},
                    {"start_density", plan.has_file() ? Json() : Json(ensemble.density)}});
    results.push_back(Json::object(members));
  }
  outcome.result = {{"ensembles", Json::array(results)}};
}

std::string CensusReport::objects_csv() const {
  std::string text = "rule,start_density,apgcode,name,count,first_soups\n";
  for (std::size_t index = 0; const Ensemble& ensemble : plan.ensembles()) {
    const std::string key = key_of(plan, ensemble);
    for (const ObjectRow& row : rows_of(ensemble, tallies[index++]))
      text += fmt::format("{},{},{},{},{}\n", key, row.code, csv_text(row.name), row.count,
                          fmt::join(row.samples, " "));
  }
  return text;
}

std::string CensusReport::ensembles_csv() const {
  std::string text =
      "rule,start_density,soups,settled,lifespan,lifespan_error,longest_lifespan,longest_soup,"
      "final_density,final_density_error\n";
  for (std::size_t index = 0; const Ensemble& ensemble : plan.ensembles()) {
    const Tally& tally = tallies[index++];
    const auto both = [](Estimate estimate) {
      return fmt::format("{:.8g},{:.4g}", estimate.mean, estimate.standard_error);
    };
    text +=
        fmt::format("{},{},{},{},{}\n", key_of(plan, ensemble), tally.soups,
                    life::census::total_of(tally.lifespans),
                    tally.longest.empty()
                        ? ",,,"
                        : fmt::format("{},{},{}", both(life::census::estimate_of(tally.lifespans)),
                                      tally.longest.front().first, tally.longest.front().second),
                    ensemble.grid.can_grow() ? "," : both(final_density(ensemble, tally)));
  }
  return text;
}

std::string CensusReport::density_csv() const {
  std::string text = "rule,start_density,generation,density,density_error\n";
  for (std::size_t index = 0; const Ensemble& ensemble : plan.ensembles()) {
    const std::string key = key_of(plan, ensemble);
    for (const auto& [generation, density] : density_curve(ensemble, tallies[index++]))
      text += fmt::format("{},{},{:.8g},{:.4g}\n", key, generation, density.mean,
                          density.standard_error);
  }
  return text;
}

std::string CensusReport::soup_rle() const {
  const Ensemble& ensemble = plan.ensembles().front();
  const Bytes batch = ensemble.soup(plan.first_soup());
  life::RleWriter writer(ensemble.box.x.begin, ensemble.box.y.begin);
  life::for_each_row({&batch, 1}, ensemble.box.y,
                     [&](const life::RowPiece& row) { writer.add(row); });
  const bool is_b0_literal = ensemble.rule.fills_void() && !ensemble.grid.can_grow();
  return rle_head(ensemble.rule, ensemble.grid, ensemble.box, 0, is_b0_literal) +
         std::move(writer).finish(std::nullopt);
}

void CensusReport::write_page(const std::filesystem::path& path) const {
  std::vector<Json> ensembles;
  for (std::size_t index = 0; const Ensemble& ensemble : plan.ensembles())
    ensembles.push_back(page_data(plan, ensemble, tallies[index++]));
  page::write_filled(path, embedded::census_html,
                     {{"style", page::report_style()},
                      {"figures", page::figures_script()},
                      {"data", page::script_text(Json::array(ensembles))},
                      {"script", embedded::census_js}});
}

}  // namespace tessarun::master
