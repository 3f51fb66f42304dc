#include "common/life/tuned/sheet_plan.hpp"

#include <limits>

namespace tessarun::life::tuned {
namespace {

// Costs, in steps of one row of a sheet.
constexpr double row_conversion_cost = 3;
constexpr double patch_row_cost = 1;
constexpr double step_call_cost = 2;
constexpr double barrier_cost = 300;

// Taller bands would save little, and the main thread drives the halo exchange between sheets.
constexpr Coord tallest_band = 4096;

/// Calls `visit(patch, starts_sheet)` on each patch in turn.
template <class Visit>
void lay_out(const SheetJob& job, Coord band_height, Visit visit) {
  const Coord margin = margin_bytes(job.generations);
  Coord used = job.sheet_bytes;
  for (const Box& area : job.areas) {
    const Coord bands = divide_up(area.y.size(), band_height);
    for (Coord band = 0; band < bands; ++band) {
      for (Coord x = area.x.begin; x < area.x.end;) {
        const bool starts_sheet = used + 2 * margin >= job.sheet_bytes;
        if (starts_sheet) used = 0;
        const Coord width = std::min(area.x.end - x, job.sheet_bytes - used - 2 * margin);
        visit(Patch{{{x, x + width}, area.y.part(band, bands)}, used + margin}, starts_sheet);
        used += width + 2 * margin;
        x += width;
      }
    }
  }
}

struct Choice {
  Coord band_height = 1;
  double time = std::numeric_limits<double>::infinity();
};

Choice best_band_height(const SheetJob& job) {
  Coord tallest = 0;
  for (const Box& area : job.areas) tallest = std::max(tallest, area.y.size());
  Choice best;
  for (Coord bands = divide_up(tallest, tallest_band); 0 < bands && bands <= tallest;
       bands += 1 + bands / 16) {
    const Coord height = divide_up(tallest, bands);
    Coord sheets = 0;
    Coord patches = 0;
    lay_out(job, height, [&](const Patch& /*patch*/, bool starts_sheet) {
      sheets += starts_sheet ? 1 : 0;
      ++patches;
    });
    const double row_cost =
        job.generations + row_conversion_cost +
        patch_row_cost * static_cast<double>(patches) / static_cast<double>(sheets);
    const double sheet_time =
        row_cost * static_cast<double>(height + job.generations) + step_call_cost * job.generations;
    const double time = sheet_time * static_cast<double>(divide_up(sheets, job.threads)) +
                        (sheets > 1 && job.threads > 1 ? barrier_cost : 0);
    if (time < best.time) best = {height, time};
    // Even with the last sheet dropped and perfect balance, more bands would only add margins.
    if (sheet_time * static_cast<double>(sheets - 1) / job.threads >= best.time) break;
  }
  return best;
}

}  // namespace

std::vector<Sheet> plan_sheets(const SheetJob& job) {
  std::vector<Sheet> sheets;
  lay_out(job, best_band_height(job).band_height, [&](const Patch& patch, bool starts_sheet) {
    Sheet& sheet = starts_sheet ? sheets.emplace_back() : sheets.back();
    sheet.patches.push_back(patch);
    sheet.height = std::max(sheet.height, patch.box.y.size());
  });
  return sheets;
}

double estimated_time(const SheetJob& job) { return best_band_height(job).time; }

}  // namespace tessarun::life::tuned
