#include "master/radiosity/solve.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "common/io/files.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/luminaires/luminaire_files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/scene_options.hpp"
#include "master/farm/figures.hpp"
#include "master/radiosity/grid_report.hpp"
#include "master/radiosity/report.hpp"
#include "master/released/inputs.hpp"
#include "master/released/rules.hpp"

namespace tessarun::master {
namespace {

Identity identity_of(const RadiosityOptions& options,
                     const std::vector<std::filesystem::path>& photometry_files,
                     std::uint64_t seed) {
  const radiosity::LightingOptions& lighting = options.subject.lighting;
  std::string suns;
  for (const auto& [direction, lux] : lighting.suns)
    suns += text_of(direction) + "," + text_of(lux);
  Identity identity = options.subject.identity();
  options.sky.add_to(identity);
  add_luminaire_files(identity, options.luminaires, photometry_files);
  return identity.add(released::rules_field, released::name_of(lighting.rules), "current")
      .add("--two-sided", lighting.two_sided)
      .add("--daylight-only", options.daylight_only, "false")
      .add("--sky", text_of(lighting.sky))
      .add("--sun", suns.empty() ? "not given" : suns)
      .add("--tolerance", options.accuracy().tolerance)
      .add("--max-samples", options.accuracy().most_samples)
      .add("--kernel", options.method == radiosity::Method::tuned ? "tuned" : "reference")
      .add("--seed", seed);
}

bool has_own_lights(const radiosity::Problem& problem) {
  return std::ranges::any_of(problem.lamps,
                             [](const radiosity::Lamp& lamp) { return lamp.mount < 0; }) ||
         std::ranges::any_of(problem.patches, [&](const radiosity::Patch& patch) {
           return sum(problem.materials[patch.material].emission) > 0;
         });
}

class RadiositySolver final : public ResumableDriver {
 public:
  Options declare() override { return options_.declare(); }

  [[nodiscard]] MasterRole master_role() const override {
    return options_.dedicated_master ? MasterRole::dedicated : MasterRole::scheduler;
  }

  void prepare(const Job& job) override {
    check_options();
    Subject& subject = options_.subject;
    subject.lighting.rules = released::rules_of(job, radiosity_checkpoint_format);
    options_.sky.apply(subject.lighting, job.log);
    scene::Scene scene = subject.read(job);
    if (options_.daylight_only) switch_off_lights(scene);
    const std::vector<std::filesystem::path> photometry_files = add_luminaires(scene, job);
    const auto model = [&]() -> radiosity::Model& {
      if (!model_)
        model_.emplace(subject.model_of(std::move(scene), job)).problem.method = options_.method;
      return *model_;
    };
    Unsealed* const saved = open_checkpoint(
        job, {.format = radiosity_checkpoint_format,
              .identity = [&] { return identity_of(options_, photometry_files, job.options.seed); },
              .released_inputs =
                  [&] {
                    return released::radiosity_inputs(model(), options_.accuracy(),
                                                      subject.listed_sensors());
                  }});
    if (saved != nullptr) {
      saved_.read(*saved);
      subject.lighting.lit_backs = std::move(saved_.lit_backs);
      released::warn_of(subject.lighting.rules, job.log);
    }
    survey_ = subject.survey_of(model());
    if (options_.sky.is_overcast() && subject.has_sensors() && overcast_lux() == 0)
      job.log.warn(
          "a daylight factor is of the sky alone, so none is given; leave out any --luminaires "
          "and --sun, and switch off the scene's lights with --daylight-only");
    solver_.emplace(model(), options_.accuracy(), survey_.sensors, threads_between_rounds(job));
    if (saved != nullptr) solver_->resume(std::move(saved_.state));
    warn_of_other_cpu_makers(job, saved_.cpu_makers);
    model().problem.isa =
        isa_for_rays(job, saved != nullptr ? std::optional(saved_.isa) : std::nullopt);
  }

  Outcome run(const Job& job) override {
    Passes passes(job, options_, *model_, *solver_, std::move(saved_.findings),
                  std::move(saved_.batches));
    Outcome outcome = run_rounds(job, passes.resumable());
    if (outcome.ending == Ending::complete) {
      scene::LitMesh mesh = options_.outputs.empty() ? scene::LitMesh{} : passes.lit_mesh();
      warn_of_lost_light(*solver_, job.log);
      report_light(options_, *model_, *solver_, outcome);
      if (!survey_.sensors.empty()) report_survey(outcome);
      write_meshes(options_, std::move(mesh), model_->problem.isa, solver_->threads(), outcome);
    }
    report_work(job, passes, outcome);
    add_farm_figures(outcome, passes.farm().stats(), job.context.crew);
    return outcome;
  }

 private:
  /// Returns the files that their table names.
  std::vector<std::filesystem::path> add_luminaires(scene::Scene& scene, const Job& job) {
    if (options_.luminaires.empty()) return {};
    scene::Bounds bounds;
    for (const scene::Triangle& face : scene.triangles) {
      for (const scene::Vector& corner : face.corners) bounds.include(corner);
    }
    auto [luminaires, lamps, files, lumens, warnings] = scene::read_luminaires(
        options_.luminaires, options_.subject.lighting.up, options_.subject.unit, bounds);
    for (const std::string& warning : warnings) job.log.warn(warning);
    job.outputs.protect(files);
    electric_light_ = fmt::format("{} of {:.0f} lm in all",
                                  counted(luminaires.mounts.size(), "luminaire"), lumens);
    job.log.info(electric_light_);
    scene.luminaires = std::move(luminaires);
    scene.lamps.insert(scene.lamps.end(), lamps.begin(), lamps.end());
    return files;
  }

  /// 0 unless an overcast sky is the only light.
  [[nodiscard]] double overcast_lux() const {
    const radiosity::Problem& problem = model_.value().problem;
    const bool is_alone = problem.suns.empty() && problem.lamps.empty() && !has_own_lights(problem);
    return options_.sky.is_overcast() && is_alone ? luminance(problem.sky) : 0;
  }

  void report_survey(Outcome& outcome) const {
    const GridReadings readings{report_sensors(options_, solver_.value(), overcast_lux(), outcome),
                                overcast_lux()};
    std::vector<std::string> lights{options_.sky.description(), electric_light_};
    if (has_own_lights(model_.value().problem)) lights.emplace_back("the model's own lights");
    std::erase(lights, "");
    report_grids(options_, model_.value(), survey_, readings,
                 fmt::to_string(fmt::join(lights, "; ")), outcome);
  }

  void check_options() const {
    for (const std::filesystem::path& path : options_.outputs) {
      if (extension_of(path) == ".html" && !scene::can_write_page()) {
        throw InputError(path,
                         "this build cannot write pages; install libjs-three and build again");
      }
    }
  }

  RadiosityOptions options_;
  std::optional<radiosity::Model> model_;
  std::optional<radiosity::Solver> solver_;
  radiosity::Survey survey_;
  std::string electric_light_;
  SavedBake saved_;
};

}  // namespace

std::unique_ptr<Driver> make_radiosity_solver() { return std::make_unique<RadiositySolver>(); }

}  // namespace tessarun::master
