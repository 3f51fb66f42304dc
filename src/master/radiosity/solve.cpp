#include "master/radiosity/solve.hpp"

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/scene_options.hpp"
#include "master/farm/figures.hpp"
#include "master/radiosity/report.hpp"
#include "master/released/inputs.hpp"
#include "master/released/rules.hpp"

namespace tessarun::master {
namespace {

radiosity::Model model_of(scene::Scene scene, const Job& job, const RadiosityOptions& options) {
  try {
    set_unit(scene, options.unit.metres);
    radiosity::Model model(std::move(scene), options.lighting);
    for (const std::string& warning : model.warnings) job.log.warn(warning);
    model.problem.seed = job.options.seed;
    model.problem.method = options.method;
    return model;
  } catch (const InputError& error) {
    throw InputError(options.scene, error.what());
  }
}

Identity identity_of(const RadiosityOptions& options,
                     const std::vector<std::filesystem::path>& side_files,
                     const std::vector<radiosity::Sensor>& sensors, std::uint64_t seed) {
  const radiosity::LightingOptions& lighting = options.lighting;
  std::string suns;
  for (const auto& [direction, lux] : lighting.suns)
    suns += text_of(direction) + "," + text_of(lux);
  Bytes places;
  for (const auto& [position, normal] : sensors) places += stored_bytes(position, normal);
  return Identity()
      .add_scene(options.scene, side_files)
      .add(released::rules_field, released::name_of(lighting.rules), "current")
      .add("--exclude", text_of(lighting.excluded))
      .add("--two-sided", lighting.two_sided)
      .add("--sky", text_of(lighting.sky))
      .add("--sun", suns.empty() ? "not given" : suns)
      .add("--up", text_of(lighting.up))
      .add("--unit", options.unit.symbol, "m")
      .add_hash("--sensors", places)
      .add("--tolerance", options.accuracy().tolerance)
      .add("--max-samples", options.accuracy().most_samples)
      .add("--kernel", options.method == radiosity::Method::tuned ? "tuned" : "reference")
      .add("--seed", seed);
}

class RadiositySolver final : public ResumableDriver {
 public:
  Options declare() override { return options_.declare(); }

  [[nodiscard]] MasterRole master_role() const override {
    return options_.dedicated_master ? MasterRole::dedicated : MasterRole::scheduler;
  }

  void prepare(const Job& job) override {
    check_options();
    options_.lighting.rules = released::rules_of(job, radiosity_checkpoint_format);
    scene::Scene scene = scene::read_scene(options_.scene, {.rules = options_.lighting.rules});
    for (const std::string& note : scene.notes) job.log.info(note);
    for (const std::string& warning : scene.warnings) job.log.warn(warning);
    const std::vector<std::filesystem::path> side_files = scene.side_files;
    job.outputs.protect(side_files);
    const auto model = [&]() -> radiosity::Model& {
      return model_ ? *model_ : model_.emplace(model_of(std::move(scene), job, options_));
    };
    std::vector<radiosity::Sensor> sensors;
    if (!options_.sensors.empty())
      sensors = radiosity::read_sensors(options_.sensors, options_.unit.symbol);
    Unsealed* const saved = open_checkpoint(
        job,
        {.format = radiosity_checkpoint_format,
         .identity = [&] { return identity_of(options_, side_files, sensors, job.options.seed); },
         .released_inputs =
             [&] { return released::radiosity_inputs(model(), options_.accuracy(), sensors); }});
    if (saved != nullptr) {
      saved_.read(*saved);
      options_.lighting.lit_backs = std::move(saved_.lit_backs);
      released::warn_of(options_.lighting.rules, job.log);
    }
    solver_.emplace(model(), options_.accuracy(), std::move(sensors), threads_between_rounds(job));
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
      write_meshes(options_, std::move(mesh), model_->problem.isa, outcome);
    }
    report_work(job, passes, outcome);
    add_farm_figures(outcome, passes.farm().stats(), job.context.crew);
    return outcome;
  }

 private:
  void check_options() const {
    if (!options_.sensors_csv.empty() && options_.sensors.empty()) {
      throw InputError("--sensors-csv has nothing to list without --sensors FILE");
    }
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
  SavedBake saved_;
};

}  // namespace

std::unique_ptr<Driver> make_radiosity_solver() { return std::make_unique<RadiositySolver>(); }

}  // namespace tessarun::master
