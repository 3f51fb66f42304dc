#include "common/radiosity/annual/year_kernel.hpp"

namespace tessarun::radiosity {
namespace {

/// In sums of a fixed order, which the compiler can make vectors of.
float product_of(const std::vector<float>& coefficients, const float* exitances) {
  std::array<float, 16> sums{};
  const std::size_t whole = coefficients.size() / sums.size() * sums.size();
  for (std::size_t first = 0; first < whole; first += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += coefficients[first + lane] * exitances[first + lane];
  }
  float total = 0;
  for (std::size_t patch = whole; patch < coefficients.size(); ++patch)
    total += coefficients[patch] * exitances[patch];
  for (const float sum : sums) total += sum;
  return total;
}

}  // namespace

YearKernel::YearKernel(Year year)
    : year_(std::move(year)), traced_(std::move(year_.scene)), context_{traced_, year_} {
  const std::size_t patches = context_.patches.size();
  context_.mean_sky.resize(patches);
  context_.mean_sun.resize(patches);
  const auto occupied =
      static_cast<float>(std::ranges::count(year_.hours, 1U, &Year::Hour::is_occupied));
  for (std::size_t index = 0; index < year_.hours.size(); ++index) {
    const Year::Hour& hour = year_.hours[index];
    if (hour.is_occupied == 0) continue;
    for (std::size_t patch = 0; patch < patches; ++patch)
      context_.mean_sky[patch] += year_.exitances[index * patches + patch] / occupied;
    for (const auto [patch, exitance] : hour.sun_shares)
      context_.mean_sun[patch] += hour.sun_lux * exitance / occupied;
  }
}

float YearKernel::direct_sun(const Year::Probe& probe, const Year::Hour& hour,
                             std::uint64_t& rays) const {
  const float unshaded = hour.sun_lux * dot(hour.sun, probe.normal);
  if (unshaded <= 0) return 0;
  // A face with holes stops some of the rays.
  const int count = traced_.opaque().has_veils() ? 8 : 1;
  KeyedRandom ids(traced_.problem().seed, {hour.index});
  float clear = 0;
  for (int ray = 0; ray < count; ++ray)
    clear += traced_.opaque().is_blocked(probe.position, hour.sun, 0, far_away, ray_id(ids)) ? 0.0F
                                                                                             : 1.0F;
  rays += count;
  if (clear == 0) return 0;
  return unshaded * clear / static_cast<float>(count) *
         luminance(traced_.transmittance(probe.position, hour.sun, far_away));
}

void YearKernel::add_year_of(std::uint32_t sensor, const Coefficients& coefficients,
                             YearFindings& findings) const {
  const Year::Probe& probe = year_.sensors[sensor];
  const Thresholds& thresholds = year_.thresholds;
  std::vector<std::uint64_t>& sums = findings.grid_sums[probe.grid];
  sums.resize(year_.hours.size());
  SensorYear found{sensor};
  double total = 0;
  double occupied = 0;
  for (std::size_t index = 0; index < year_.hours.size(); ++index) {
    const Year::Hour& hour = year_.hours[index];
    const float sun = direct_sun(probe, hour, findings.rays);
    float lux =
        sun + product_of(coefficients.all, &year_.exitances[index * coefficients.all.size()]);
    for (const auto [patch, exitance] : hour.sun_shares)
      lux += hour.sun_lux * exitance * coefficients.reflected[patch];
    sums[index] += std::llround(lux / YearFindings::lux_unit);
    if (year_.keeps_hours) found.lux.push_back(lux);
    if (hour.is_occupied == 0) continue;
    total += lux;
    ++occupied;
    found.autonomous_hours += lux >= thresholds.autonomy ? 1 : 0;
    found.dim_hours += lux < thresholds.least_useful ? 1 : 0;
    found.bright_hours += lux > thresholds.most_useful ? 1 : 0;
    found.sun_hours += sun >= thresholds.direct_sun ? 1 : 0;
  }
  found.mean_lux = static_cast<float>(total / occupied);
  found.relative_error =
      total > 0 ? static_cast<float>(coefficients.standard_error * occupied / total) : 0;
  findings.sensors.push_back(std::move(found));
}

bool YearKernel::advance(Task& task, YearFindings& findings, std::uint64_t budget) const {
  for (; budget > 0 && task.next < task.end; --budget, ++task.next) {
    const std::uint32_t start = year_.cluster_starts[task.next];
    const auto cluster =
        std::span(year_.members).subspan(start, year_.cluster_starts[task.next + 1] - start);
    for (std::size_t index = 0;
         const Coefficients& coefficients : coefficients_of(context_, cluster, findings.rays))
      add_year_of(cluster[index++], coefficients, findings);
  }
  return task.next == task.end;
}

std::optional<YearKernel::Task> YearKernel::split(Task& task) {
  const std::uint32_t given = (task.end - task.next) / 2;
  if (given == 0) return std::nullopt;
  task.end -= given;
  return Task{task.end, task.end + given};
}

void YearKernel::merge(YearFindings& findings, YearFindings other) {
  std::ranges::move(other.sensors, std::back_inserter(findings.sensors));
  for (const auto& [grid, sums] : other.grid_sums) {
    std::vector<std::uint64_t>& own = findings.grid_sums[grid];
    own.resize(sums.size());
    std::ranges::transform(own, sums, own.begin(), std::plus{});
  }
  findings.rays += other.rays;
}

}  // namespace tessarun::radiosity
