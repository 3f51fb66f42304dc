#include "master/radiosity/report.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "common/io/files.hpp"
#include "common/radiosity/solution_stats.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/vector_json.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

using scene::Vector;

constexpr std::size_t most_printed_rows = 40;

/// Of a list whose first row is its heading.
void print_rows(std::vector<std::string> rows, std::string_view flag, Outcome& outcome) {
  if (rows.size() > most_printed_rows + 1) {
    const std::size_t more = rows.size() - most_printed_rows - 1;
    rows.resize(most_printed_rows + 1);
    rows.push_back(fmt::format("and {} more, which --json or {} lists", more, flag));
  }
  if (!outcome.table.empty()) outcome.table.emplace_back();
  outcome.table.insert(outcome.table.end(), rows.begin(), rows.end());
}

void report_objects(const RadiosityOptions& options, const radiosity::Model& model,
                    const radiosity::SolutionStats& stats, Outcome& outcome) {
  constexpr std::string_view row = "{:<24} {:>11.5} {:>11.5} {:>11.5} {:>11.5}";
  std::vector<Json> objects;
  std::vector rows{fmt::format(row, "object", "area", "red", "green", "blue")};
  std::string csv =
      "object,area,radiosity_r,radiosity_g,radiosity_b,"
      "back_area,back_radiosity_r,back_radiosity_g,back_radiosity_b\n";
  const auto add_side = [&](std::uint32_t object) -> Json::Members {
    const double area = model.object_areas[object] * std::pow(model.scale * model.unit_metres, 2);
    const Vector light = stats.mean_radiosity(object);
    rows.push_back(
        fmt::format(row, printable(model.objects[object]), area, light.x, light.y, light.z));
    csv += fmt::format(",{:.9},{:.6},{:.6},{:.6}", area, light.x, light.y, light.z);
    return {{"area", area}, {"radiosity", json_of(light)}};
  };
  for (std::uint32_t index = 0; index < model.backs.size(); ++index) {
    if (model.object_areas[index] == 0) continue;
    csv += csv_text(model.objects[index]);
    Json::Members members = add_side(index);
    members.emplace(members.begin(), "name", model.objects[index]);
    const std::uint32_t back = model.backs[index];
    if (back != radiosity::no_element && stats.is_lit(sum(stats.mean_radiosity(back)))) {
      members.emplace_back("back", Json::object(add_side(back)));
    } else {
      csv += ",0,0,0,0";
    }
    csv += "\n";
    objects.push_back(Json::object(members));
  }
  outcome.result.emplace_back("objects", Json::array(objects));
  print_rows(std::move(rows), "--objects-csv", outcome);
  outcome.write_output("objects", options.objects_csv,
                       [&] { write_file(options.objects_csv, csv); });
}

}  // namespace

std::vector<double> report_sensors(const RadiosityOptions& options, const radiosity::Solver& solver,
                                   double overcast_lux, Outcome& outcome) {
  std::vector<double> all_lux;
  std::vector<Json> sensors;
  std::vector rows{fmt::format("{:<7} {:>12} {:>12} {:>12} {:>11} {:>7}", "sensor", "x", "y", "z",
                               "lux", "error")};
  std::string csv = "x,y,z,nx,ny,nz,irradiance_r,irradiance_g,irradiance_b,lux,relative_error";
  csv += overcast_lux > 0 ? ",daylight_factor\n" : "\n";
  for (const auto& [at, normal] : solver.sensors()) {
    const auto [light, noise, error] = solver.reading(sensors.size());
    const double lux = all_lux.emplace_back(luminance(light));
    Json::Members members{{"position", json_of(at)},
                          {"normal", json_of(normal)},
                          {"irradiance", json_of(light.as<double>())},
                          {"lux", lux},
                          {"relative_error", error}};
    if (overcast_lux > 0) members.emplace_back("daylight_factor", 100 * lux / overcast_lux);
    sensors.push_back(Json::object(members));
    rows.push_back(fmt::format("{:<7} {:>12} {:>12} {:>12} {:>11.5} {:>6.1f}%", sensors.size(),
                               at.x, at.y, at.z, lux, 100 * error));
    csv += fmt::format("{},{},{},{:.6},{:.6},{:.6},{:.6},{:.6},{:.6},{:.6},{:.2}", at.x, at.y, at.z,
                       normal.x, normal.y, normal.z, light.x, light.y, light.z, lux, error);
    csv += overcast_lux > 0 ? fmt::format(",{:.6}\n", 100 * lux / overcast_lux) : "\n";
  }
  outcome.result.emplace_back("sensors", Json::array(sensors));
  rows.resize(options.subject.listed_sensors().size() + 1);
  if (rows.size() > 1) print_rows(std::move(rows), "--sensors-csv", outcome);
  outcome.write_output("sensors", options.subject.sensors_csv,
                       [&] { write_file(options.subject.sensors_csv, csv); });
  return all_lux;
}

void report_light(const RadiosityOptions& options, const radiosity::Model& model,
                  const radiosity::Solver& solver, Outcome& outcome) {
  const radiosity::SolutionStats& stats = solver.stats();
  const double error = stats.remaining_error();
  outcome.result = {{"elements", stats.leaves().size()},
                    {"remaining_error", error},
                    {"converged", solver.state().has_converged}};
  outcome.summary.emplace_back(
      "elements", fmt::format("{} on {}, with {:.1f}% noise in each", stats.leaves().size(),
                              counted(model.triangles.size() - model.lit_backs.size(), "triangle"),
                              100 * error));
  report_objects(options, model, stats, outcome);
}

void warn_of_lost_light(const radiosity::Solver& solver, Log& log) {
  if (!solver.state().has_converged) {
    log.warn(
        "the light does not die away, so these values are not final; a closed room needs a "
        "reflectance below 1");
  }
  const radiosity::SolutionStats& stats = solver.stats();
  std::size_t noisy = 0;
  for (std::size_t sensor = 0; sensor < solver.sensors().size(); ++sensor) {
    const auto [light, noise, error] = solver.reading(sensor);
    // One that is shut in reads next to nothing, and its noise does not matter.
    if (noise > stats.accuracy().tolerance && sum(light) > 1e-4 * stats.typical_brightness())
      ++noisy;
  }
  if (noisy > 0)
    log.warn(fmt::format("the noise of {} exceeds the tolerance; raise --max-samples",
                         counted(noisy, "sensor")));
  if (stats.typical_brightness() == 0) {
    log.warn("no surface reflects any light; check which way the emitting faces point, and --up");
  }
}

void write_meshes(const RadiosityOptions& options, scene::LitMesh mesh, Isa isa, Threads& threads,
                  Outcome& outcome) {
  std::optional<scene::Camera> camera = options.camera;
  if (camera) camera->up = mesh.up;
  const auto view = [&] {
    return camera ? *camera : camera.emplace(overview_of(mesh, isa, threads));
  };
  // Finding a view takes a ray tree, which a job that wants only numbers is spared.
  const auto has_view = [&](const std::filesystem::path& path) {
    return options.camera || extension_of(path) != ".ply";
  };
  const float of_scene = options.white > 0 ? static_cast<float>(options.white) : mesh.white;
  const float of_view = options.white == 0 && std::ranges::any_of(options.outputs, has_view)
                            ? white_for(mesh, view(), isa)
                            : of_scene;
  for (const std::filesystem::path& path : options.outputs) {
    outcome.write_output("output", path, [&] {
      const std::string extension = extension_of(path);
      mesh.white = (has_view(path) ? of_view : of_scene) /
                   static_cast<float>(std::exp2(options.exposure_stops));
      if (extension == ".glb") {
        write_glb(path, mesh);
      } else if (extension == ".html") {
        write_page(path, mesh, options.subject.scene_file.filename().string(), view());
      } else if (extension == ".png") {
        write_preview(path, mesh, view(), options.preview_width, options.preview_height, isa,
                      threads);
      } else {
        write_ply(path, mesh, threads);
      }
    });
  }
}

void report_work(const Job& job, const Passes& passes, Outcome& outcome) {
  std::uint64_t batches = 0;
  for (const WorkerStats& worker : passes.farm().stats().workers) batches += worker.tasks;
  const double seconds = std::max(job.compute_seconds(), 1e-9);
  const Phases& phases = job.context.world.profile().phases;
  const double serial_share = 1 - phases.seconds("compute") / seconds;
  Json::Members phase_seconds;
  std::vector<std::string> texts;
  for (const auto& [label, phase] : {std::pair{"setup", "distribute"},
                                     {"planning", "plan"},
                                     {"visibility", "compute"},
                                     {"updating", "update"},
                                     {"vertices", "vertices"}}) {
    phase_seconds.emplace_back(label, phases.seconds(phase));
    texts.push_back(fmt::format("{} {:.2f} s", label, phases.seconds(phase)));
  }
  const auto rays = static_cast<double>(passes.rays());
  outcome.work = {{"rays", passes.rays()},
                  {"batches", batches},
                  {"bytes_sent", passes.bytes_sent()},
                  {"phase_seconds", Json::object(phase_seconds)},
                  {"serial_share", serial_share}};
  outcome.summary.emplace_back(
      "rays", fmt::format("{}, at {} a second, with {} sent", passes.rays(),
                          with_si_prefix(rays / seconds), size_text(passes.bytes_sent())));
  outcome.summary.emplace_back(
      "phases", fmt::format("{}; {:.0f}% serial", fmt::join(texts, ", "), 100 * serial_share));
}

}  // namespace tessarun::master
