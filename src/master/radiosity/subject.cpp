#include "master/radiosity/subject.hpp"

#include <fmt/ranges.h>

#include "common/io/files.hpp"
#include "common/page/drawing.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/scene/layouts.hpp"
#include "master/cli/scene_options.hpp"

namespace tessarun::master {
namespace {

Option finish_option(std::string name, std::map<std::string, scene::Rgb>& values,
                     std::string help) {
  const auto set = [&values](const std::string& text) {
    const std::string expected =
        "a material and a share from 0 to 1, such as walls=0.5, or walls=R,G,B";
    const std::size_t sign = text.rfind('=');
    if (sign == std::string::npos) throw InputError(expected);
    const std::vector<double> shares = parse_numbers(text.substr(sign + 1), {1, 3}, expected);
    if (std::ranges::min(shares) < 0 || std::ranges::max(shares) > 1) throw InputError(expected);
    values[printable(text.substr(0, sign))] =
        scene::Vector{shares.front(), shares[shares.size() / 2], shares.back()}.as<float>();
  };
  return {.names = std::move(name),
          .value_name = "NAME=SHARE",
          .help = std::move(help),
          .set = set,
          .repeats = true,
          .takes_table = true};
}

std::string finishes_text(const std::map<std::string, scene::Rgb>& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const auto& [name, value] : values)
    parts.push_back(
        name + " " +
        (value.x == value.y && value.x == value.z ? fmt::to_string(value.x) : text_of(value)));
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

Options Subject::declare(const std::string& report_names) {
  const auto report = [&](std::filesystem::path& path) {
    return output_option(report_names, path,
                         "False-colour plans of the sensors, as .html or .png; may be repeated",
                         {".html", ".png"});
  };
  return {
      required(input_option("scene", scene_file, "An OBJ, glTF or GLB file")),
      input_option("--sensors", sensor_file_, "Measure the light at these `x y z nx ny nz` lines"),
      {.names = "--grid",
       .value_name = "OBJECT",
       .help = "Lay sensors over this floor; may be repeated",
       .set = [this](const std::string& name) { floors_.push_back(name); },
       .repeats = true},
      amount_option("--grid-spacing", grid_.spacing, 0.01, 100, "In metres (default: 0.5)"),
      amount_option("--grid-height", grid_.height, 0, 10, "Metres above the floor (default: 0.8)"),
      amount_option("--grid-margin", grid_.margin, 0, 10,
                    "Metres left free at walls and edges (default: 0.25)"),
      output_option("--sensors-csv", sensors_csv, "The sensors' readings", {".csv"}),
      files_option(reports, report),
      finish_option("--reflectance", finishes_.reflectances,
                    "Replace a material's colour; may be repeated"),
      finish_option("--transmittance", finishes_.transmittances,
                    "Make a material glass that passes this much head on; may be repeated"),
      up_option(lighting.up),
      unit_option(unit),
      exclude_option(lighting.excluded)};
}

scene::Scene Subject::read(const Job& job) {
  if (!has_sensors() && (!sensors_csv.empty() || !reports.empty()))
    throw InputError(fmt::format("{} has nothing to list without --sensors FILE or --grid OBJECT",
                                 reports.empty() ? "--sensors-csv" : "--report"));
  for (const std::filesystem::path& path : reports) {
    if (extension_of(path) == ".png" && !page::can_rasterise())
      throw InputError(
          path,
          "this build has no font; install fonts-dejavu-core and build again, or write .html");
  }
  scene::Scene scene = scene::read_scene(scene_file, {.rules = lighting.rules});
  for (const std::string& note : scene.notes) job.log.info(note);
  for (const std::string& warning : scene.warnings) job.log.warn(warning);
  side_files_ = scene.side_files;
  job.outputs.protect(side_files_);
  set_unit(scene, unit.metres);
  try {
    apply(finishes_, scene);
  } catch (const InputError& error) {
    throw InputError(scene_file, error.what());
  }
  if (!sensor_file_.empty()) listed_ = radiosity::read_sensors(sensor_file_, unit.symbol);
  return scene;
}

radiosity::Model Subject::model_of(scene::Scene scene, const Job& job) const {
  try {
    radiosity::Model model(std::move(scene), lighting, threads_between_rounds(job));
    for (const std::string& warning : model.warnings) job.log.warn(warning);
    model.problem.seed = job.options.seed;
    return model;
  } catch (const InputError& error) {
    throw InputError(scene_file, error.what());
  }
}

radiosity::Survey Subject::survey_of(const radiosity::Model& model) const {
  radiosity::Survey survey;
  add_listed(survey, listed_, model);
  try {
    add_floors(survey, floors_, grid_, model);
  } catch (const InputError& error) {
    throw InputError(scene_file, error.what());
  }
  return survey;
}

Identity Subject::identity() const {
  Bytes places;
  for (const auto& [position, normal] : listed_) places += stored_bytes(position, normal);
  Identity identity;
  identity.add_scene(scene_file, side_files_)
      .add("--exclude", text_of(lighting.excluded))
      .add("--up", text_of(lighting.up))
      .add("--unit", unit.symbol, "m")
      .add_hash("--sensors", places);
  for (const auto& [label, text] : facts()) {
    if (label != "Model") identity.add("the " + lower_case(label), text);
  }
  return identity;
}

Outcome::Lines Subject::facts() const {
  Outcome::Lines lines{{"Model", scene_file.filename().string()}};
  if (!floors_.empty())
    lines.emplace_back(
        "Grid", fmt::format("{} m apart and {} m above {}, with a margin of {} m", grid_.spacing,
                            grid_.height, fmt::join(floors_, ", "), grid_.margin));
  if (!finishes_.reflectances.empty())
    lines.emplace_back("Reflectances", finishes_text(finishes_.reflectances));
  if (!finishes_.transmittances.empty())
    lines.emplace_back("Transmittances", finishes_text(finishes_.transmittances));
  return lines;
}

}  // namespace tessarun::master
