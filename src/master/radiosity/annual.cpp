#include "master/radiosity/annual.hpp"

#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/radiosity/sky_options.hpp"
#include "master/radiosity/year_report.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {
namespace {

using radiosity::YearKernel;

constexpr double most_missing_share = 0.1;
constexpr double most_hourly_values = 4e8;
constexpr std::size_t tasks_per_worker = 16;

/// Two numbers, as 8-18 or 8,18.
std::pair<double, double> parse_span(std::string text, const std::string& expected) {
  std::ranges::replace(text, '-', ',');
  const std::vector<double> numbers = parse_numbers(text, {2}, expected);
  return {numbers[0], numbers[1]};
}

class AnnualSolver final : public ResumableDriver {
 public:
  Options declare() override {
    const auto set_hours = [this](const std::string& text) {
      const std::string expected = "two whole hours from 0 to 24, such as 8-18";
      const auto [first, end] = parse_span(text, expected);
      if (first == end || first >= 24 || end > 24 || std::floor(first) != first ||
          std::floor(end) != end)
        throw InputError(expected);
      occupancy_ = {static_cast<int>(first), static_cast<int>(end)};
    };
    radiosity::Thresholds& lux = year_.thresholds;
    const auto set_useful = [&lux](const std::string& text) {
      const std::string expected = "the least and the most lux, such as 100-3000";
      std::tie(lux.least_useful, lux.most_useful) = parse_span(text, expected);
      if (lux.least_useful >= lux.most_useful) throw InputError(expected);
    };
    Options site = site_.declare("An EPW file of a whole year, or builtin:synthetic");
    site.front() = required(site.front());
    return subject_.declare("-o,--report") + site +
           Options{
               output_option("--hourly-csv", hourly_csv_, "Each sensor's lux in each hour",
                             {".csv"}),
               {"--occupied", "FROM-TO", "The hours that count, in standard time (default: 8-18)",
                Option::Role::value, set_hours},
               amount_option("--threshold", lux.autonomy, 0.01, 1e6,
                             "The lux of daylight autonomy (default: 300)"),
               {"--useful", "FROM-TO", "The lux of useful daylight (default: 100-3000)",
                Option::Role::value, set_useful},
               amount_option("--sun-threshold", lux.direct_sun, 0.01, 1e6,
                             "The lux that count as direct sun (default: 1000)"),
               amount_option("--sda-autonomy", criteria_.least_autonomy, 0, 1,
                             "The autonomy that counts for sDA (default: 0.5)"),
               integer_option(
                   "--ase-hours", criteria_.most_sun_hours, 0, 8784,
                   "The hours of sun above which a sensor counts for ASE (default: 250)"),
               choice_option(
                   "--quality", year_.budget,
                   {{"draft", {0.03, 1024}}, {"default", {}}, {"high", {0.003, 32768}}},
                   "A standard error of 3%, 1% or 0.3% in each sensor's mean (default: default)")};
  }

  void prepare(const Job& job) override {
    if (!subject_.has_sensors())
      throw InputError("a year is measured at sensors; give --grid OBJECT or --sensors FILE");
    read_weather(job);
    scene::Scene scene = subject_.read(job);
    switch_off_lights(scene);
    // Paths reflect from either side of a face, so the model needs no backs, and only some sky.
    subject_.lighting.sky = {1, 1, 1};
    subject_.lighting.lit_backs.emplace();
    const radiosity::Model& model = model_.emplace(subject_.model_of(std::move(scene), job));
    survey_ = subject_.survey_of(model);
    add_sensors(year_, model, survey_);
    year_.keeps_hours = !hourly_csv_.empty();
    if (year_.keeps_hours &&
        static_cast<double>(year_.sensors.size() * year_.hours.size()) > most_hourly_values)
      throw InputError("--hourly-csv takes up to 400 million values; give fewer sensors");
    open(job);
  }

  Outcome run(const Job& job) override {
    Farm<YearKernel> farm(job.context, year_);
    const std::uint64_t rays_before = round_.result.rays;
    const auto progress = [&]() -> Progress::Reading {
      return {"sensors", static_cast<double>(round_.found().sensors.size()),
              round_.remaining_weight(), "in " + counted(year_.clusters(), "cluster")};
    };
    const auto write = [&](std::streambuf& file) {
      write_stored(file, year_.sensors.size(), round_.found(), round_.remaining(), year_.scene.isa,
                   cpu_makers(job.machines));
    };
    Outcome outcome =
        run_rounds(job, {.is_finished = [&] { return round_.tasks.empty(); },
                         .take_round = [&](RoundLoop& loop) { return round_.run(farm, loop); },
                         .write = write,
                         .progress = progress});
    if (outcome.ending == Ending::complete) report(job, outcome);
    const std::uint64_t rays = round_.result.rays - rays_before;
    outcome.work.emplace_back("rays", rays);
    outcome.summary.emplace_back(
        "rays", fmt::format("{}, at {} a second", rays,
                            with_si_prefix(static_cast<double>(rays) /
                                           std::max(job.compute_seconds(), 1e-9))));
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    return outcome;
  }

 private:
  [[nodiscard]] double ground() const {
    return site_.ground >= 0 ? site_.ground : SiteOptions::usual_ground;
  }

  void read_weather(const Job& job) {
    weather_ = daylight::read_weather(site_.weather);
    const std::size_t days = weather_.hours.size() / 24;
    if (days != 365 && days != 366)
      throw InputError(site_.weather,
                       fmt::format("it has {}, and a year needs 365 or 366; it may be cut short",
                                   counted(days, "day")));
    const auto missing =
        std::ranges::count(weather_.hours, true, &daylight::WeatherHour::is_missing);
    if (static_cast<double>(missing) > most_missing_share * 12 * static_cast<double>(days))
      throw InputError(
          site_.weather,
          fmt::format("the radiation of {} daylit hours is missing, which is over a tenth of them",
                      missing));
    if (missing > 0)
      job.log.warn(fmt::format("the weather lacks the radiation of {}, which will not count",
                               counted(missing, "daylit hour")));
    year_.compass = scene::Compass::of(subject_.lighting.up, site_.north_degrees);
    add_weather(year_, weather_, occupancy_, site_.sun_formula, ground());
    if (std::ranges::count(year_.hours, 1U, &radiosity::Year::Hour::is_occupied) == 0)
      throw InputError(site_.weather, "the radiation of all the occupied hours is missing");
  }

  void open(const Job& job) {
    const auto identity = [&] {
      const radiosity::Thresholds& lux = year_.thresholds;
      Identity fields = subject_.identity();
      site_.add_to(fields);
      return fields
          .add("--occupied", fmt::format("{}-{}", occupancy_.first_hour, occupancy_.end_hour))
          .add("--threshold", lux.autonomy)
          .add("--useful", fmt::format("{}-{}", lux.least_useful, lux.most_useful))
          .add("--sun-threshold", lux.direct_sun)
          .add("the tolerance of --quality", year_.budget.tolerance)
          .add("--hourly-csv", year_.keeps_hours ? "given" : "not given")
          .add("--seed", job.options.seed);
    };
    Unsealed* const saved =
        open_checkpoint(job, {.format = year_checkpoint_format, .identity = identity});
    const std::uint32_t clusters = year_.clusters();
    Isa isa{};
    std::string makers;
    if (saved != nullptr) {
      std::size_t sensors = 0;
      read_stored(*saved, sensors, round_.result, round_.tasks, isa, makers);
      std::uint64_t count = round_.result.sensors.size();
      for (const auto [next, end] : round_.tasks)
        count += next <= end && end <= clusters
                     ? year_.cluster_starts[end] - year_.cluster_starts[next]
                     : UINT32_MAX;
      if (count != sensors || sensors != year_.sensors.size()) saved->refuse_as_damaged();
    } else {
      const auto size = static_cast<std::uint32_t>(
          clusters / (tasks_per_worker * job.context.crew.workers()) + 1);
      for (std::uint32_t first = 0; first < clusters; first += size)
        round_.tasks.push_back({first, std::min(first + size, clusters)});
    }
    warn_of_other_cpu_makers(job, makers);
    year_.scene.isa = isa_for_rays(job, saved != nullptr ? std::optional(isa) : std::nullopt);
  }

  void report(const Job& job, Outcome& outcome) {
    std::vector<radiosity::SensorYear>& sensors = round_.result.sensors;
    std::ranges::sort(sensors, {}, &radiosity::SensorYear::sensor);
    const auto noisy = std::ranges::count_if(sensors, [&](const radiosity::SensorYear& sensor) {
      return sensor.relative_error > 3 * year_.budget.tolerance &&
             sensor.mean_lux > year_.thresholds.autonomy / 30;
    });
    if (noisy > 0)
      job.log.warn(fmt::format("the noise of {} is over three times the aim; raise --quality",
                               counted(noisy, "sensor")));
    const YearReport report{subject_,      model_.value(), survey_,   weather_, year_,
                            round_.result, occupancy_,     criteria_, ground()};
    report.add_to(outcome);
    outcome.write_output("hours", hourly_csv_, [&] { report.write_hours(hourly_csv_); });
  }

  Subject subject_;
  SiteOptions site_;
  radiosity::Occupancy occupancy_;
  AreaCriteria criteria_;
  std::filesystem::path hourly_csv_;

  daylight::Weather weather_;
  std::optional<radiosity::Model> model_;
  radiosity::Survey survey_;
  radiosity::Year year_;
  FarmRound<YearKernel> round_;
};

}  // namespace

std::optional<double> describe_year(Unsealed& file, Outcome& outcome) {
  radiosity::YearFindings findings;
  std::size_t all = 0;
  read_stored(file, all, findings);
  const std::size_t done = findings.sensors.size();
  outcome.result.insert(outcome.result.end(), {{"sensors_done", done}, {"sensors", all}});
  outcome.summary.emplace_back("sensors", fmt::format("{} of {}", done, all));
  return static_cast<double>(done) / std::max(1.0, static_cast<double>(all));
}

std::unique_ptr<Driver> make_annual_solver() { return std::make_unique<AnnualSolver>(); }

}  // namespace tessarun::master
