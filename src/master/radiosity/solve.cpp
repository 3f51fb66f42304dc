#include "master/radiosity/solve.hpp"

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/radiosity/vertices.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/radiosity/report.hpp"

namespace tessarun::master {
namespace {

radiosity::Model read_model(const Job& job, const RadiosityOptions& options) {
  scene::Scene scene = scene::read_scene(options.scene);
  job.require_untouched(scene.side_files);
  for (const std::string& note : scene.notes) job.log.info(note);
  for (const std::string& warning : scene.warnings) job.log.warn(warning);
  if (std::ranges::any_of(scene.lamps, [](const scene::Lamp& lamp) { return lamp.range > 0; })) {
    job.log.info("lights shine on beyond their range");
  }
  try {
    radiosity::Model model(std::move(scene), options.lighting);
    for (const std::string& warning : model.warnings) job.log.warn(warning);
    model.problem.seed = job.options.seed;
    model.problem.method = options.method;
    return model;
  } catch (const InputError& error) {
    throw InputError(options.scene, error.what());
  }
}

/// All that decides the result.
Bytes inputs_of(const radiosity::Model& model, const radiosity::Accuracy& accuracy,
                const std::vector<radiosity::Sensor>& sensors) {
  Bytes inputs = to_bytes(model.problem) + to_bytes(model.object_areas) +
                 to_bytes(accuracy.tolerance) + to_bytes(accuracy.most_samples);
  for (const auto& [position, normal] : sensors) {
    inputs +=
        to_bytes(std::array{position.x, position.y, position.z, normal.x, normal.y, normal.z});
  }
  return inputs;
}

class RadiositySolver final : public Driver {
 public:
  Options declare() override { return options_.declare(); }

  [[nodiscard]] MasterRole master_role() const override {
    return options_.dedicated_master ? MasterRole::dedicated : MasterRole::scheduler;
  }

  void prepare(const Job& job) override {
    check_options();
    model_ = std::make_unique<radiosity::Model>(read_model(job, options_));
    std::vector<radiosity::Sensor> sensors;
    if (!options_.sensors.empty()) sensors = radiosity::read_sensors(options_.sensors);
    checkpoint_ = std::make_unique<Checkpoint>(job, radiosity_checkpoint_format,
                                               inputs_of(*model_, options_.accuracy(), sensors));
    solver_ = std::make_unique<radiosity::Solver>(*model_, options_.accuracy(), std::move(sensors));

    std::optional<Isa> earlier_isa;
    if (auto file = checkpoint_->load("scene, lights, sensors, --quality, --kernel and --seed")) {
      saved_.read(*file);
      solver_->resume(std::move(saved_.state));
      earlier_isa = saved_.isa;
      resumed_ = true;
      job.log.info(fmt::format("resuming from {}", job.options.checkpoint.string()));
    }
    model_->problem.isa = isa_for_rays(job, earlier_isa);
  }

  Outcome run(const Job& job) override {
    const double start = job.now();
    Outcome outcome;
    outcome.resumed = resumed_;
    Passes passes(job, options_, *model_, *solver_, *checkpoint_);
    outcome.ending =
        passes.run(std::move(saved_.findings), std::move(saved_.batches), job.deadline(start));
    const bool is_complete = outcome.ending == Ending::complete;
    const radiosity::TracedScene& traced = passes.farm().kernel().traced();

    PhaseTimes times = passes.times();
    const double solved_at = job.now();
    scene::LitMesh mesh;
    if (is_complete && !options_.outputs.empty()) {
      mesh = lit_mesh_of(*model_, traced, solver_->state().solution, solver_->stats());
    }
    times.vertices = job.now() - solved_at;
    outcome.compute_seconds = job.now() - start;

    outcome.try_to_write([&] { passes.save(); });
    if (is_complete) {
      warn_of_lost_light(*model_, traced, *solver_, job.log);
      report_light(options_, *model_, *solver_, outcome);
      write_meshes(options_, std::move(mesh), model_->problem.isa, outcome);
    }
    report_work(passes, times, outcome);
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
  std::unique_ptr<radiosity::Model> model_;
  std::unique_ptr<Checkpoint> checkpoint_;
  std::unique_ptr<radiosity::Solver> solver_;
  SavedBake saved_;
  bool resumed_ = false;
};

}  // namespace

std::unique_ptr<Driver> make_radiosity_solver() { return std::make_unique<RadiositySolver>(); }

}  // namespace tessarun::master
