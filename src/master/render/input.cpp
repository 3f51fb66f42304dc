#include "master/render/input.hpp"

#include <fmt/core.h>

#include "common/scene/files/scene_file.hpp"
#include "common/scene/luminaires/luminaire_files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/scene_options.hpp"
#include "master/released/inputs.hpp"
#include "master/released/rules.hpp"

namespace tessarun::master {
namespace {

constexpr int lights_for_pillars = 1000;

}  // namespace

Options RenderInput::path_options() {
  Option path = or_words(
      input_option("--path", options_.path,
                   "A CSV or glTF file, or the scene's own camera (default: that, or orbit)"),
      {"orbit", "fly", "camera"});
  path.value_name = "orbit|fly|camera|FILE";
  return {path,
          {"--camera", "NAME|X,Y,Z,X,Y,Z", "A glTF camera, or a fixed position and target",
           Option::Role::value,
           [this](const std::string& text) {
             if (text.find(',') == std::string::npos) {
               options_.camera_name = text;
             } else {
               options_.fixed_camera = parse_camera(text);
             }
           }},
          {"--animation", "NAME", "The glTF animation to play, by name or number (default: all)",
           Option::Role::value, [this](const std::string& text) { options_.animation = text; }},
          integer_option("--frames", options_.frames, 1, render::most_frames,
                         "They span an orbit or a timed path (default: 120, or the path's length)"),
          amount_option("--fps", options_.frames_per_second, 0.01, 1000,
                        "Frames a second (default: 30)"),
          picture_size_option(options_.width, options_.height, "Of a frame (default: 1280x720)"),
          amount_option("--fov", options_.fov_degrees, 1, 170,
                        "The vertical field of view in degrees (default: the path's)"),
          up_option(up_),
          unit_option(options_.unit)};
}

Options RenderInput::light_options() {
  return {
      luminaires_option(luminaire_table_),
      integer_option(
          "--lights", options_.lights, 0, 100'000,
          "Moving lights to add (default: 1000 for the pillars, 64 for a scene without lights)"),
      switch_option("--shadows", options_.shadows, true,
                    "Cast a shadow ray to every light in range (default: unless any are added)"),
      switch_option("--no-shadows", options_.shadows, false, "Cast none"),
      integer_option("--samples", options_.samples, 1, 256,
                     "Rays for each pixel, which smooth the edges (default: 1)"),
      exposure_option(options_.exposure_stops),
      white_option(options_.white),
      amount_option(
          "--ambient", options_.ambient, 0, 10,
          "Light from all round, as a share of white (default: 0.03, or 0.8 without lights)"),
      choice_option("--kernel", options_.method,
                    {{"tuned", render::Method::tuned}, {"reference", render::Method::reference}},
                    "Packets and light lists (default), or one ray and every light")};
}

Options RenderInput::declare() {
  const Option scene = or_words(
      input_option("scene", scene_file_, "OBJ, glTF, a radiosity result, or builtin:pillars"),
      {std::string(render::pillars_name)});
  return Options{required(scene), exclude_option(excluded_)} + path_options() + light_options() +
         Options{
             tuning(flag_option("--dedicated-master", dedicated_master_, "Rank 0 draws nothing"))};
}

void RenderInput::prepare(const Job& job, const SealedFormat& checkpoint_format) {
  // The scene's own animations all play when the name is meant for a path's file.
  const bool has_path_file = scene::is_gltf(options_.path) && options_.path != scene_file_;
  if (!options_.animation.empty() && !has_path_file && !scene::is_gltf(scene_file_)) {
    throw InputError("--animation needs a glTF scene or path");
  }
  if (scene_file_ != render::pillars_name) rules_ = released::rules_of(job, checkpoint_format);
  released::warn_of(rules_, job.log);
  scene_ = render::read_render_scene(scene_file_, has_path_file ? "" : options_.animation,
                                     excluded_, rules_, options_.unit.metres);
  if (rules_ == scene::Rules::first && !options_.shadows) options_.shadows = false;
  job.outputs.protect(scene_.side_files);
  for (const std::string& note : scene_.notes) job.log.info(note);
  for (const std::string& warning : scene_.warnings) job.log.warn(warning);
  if (length(up_) > 0) scene_.up = up_;
  if (!luminaire_table_.empty()) add_luminaires(job);
  if (scene_file_ == render::pillars_name && options_.lights < 0 && luminaire_table_.empty())
    options_.lights = lights_for_pillars;
  options_.seed = job.options.seed;
  sequence_ = std::make_unique<render::FrameSequence>(scene_, options_);
  job.outputs.protect(sequence_->side_files());
  if (options_.lights < 0 && sequence_->generated_lights() > 0) {
    job.log.info(fmt::format(
        "the scene has no lamp, so it gets {} moving ones; --lights 0 gives plain daylight",
        sequence_->generated_lights()));
  }
  job.log.info(title());
}

void RenderInput::add_luminaires(const Job& job) {
  if (scene_.geometry.is_baked)
    throw InputError(scene_file_,
                     "its light is baked; give --luminaires to radiosity solve instead");
  const scene::Vector half = scene::Vector{1, 1, 1} * (scene_.scale / 2);
  scene::PlacedLuminaires placed = scene::read_luminaires(
      luminaire_table_, scene_.up, options_.unit, {scene_.centre - half, scene_.centre + half});
  for (const std::string& warning : placed.warnings) job.log.warn(warning);
  job.outputs.protect(placed.files);
  scene_.lamps.insert(scene_.lamps.end(), placed.lamps.begin(), placed.lamps.end());
  scene_.geometry.luminaires = std::move(placed.luminaires);
  photometry_files_ = std::move(placed.files);
}

Identity RenderInput::identity() const {
  Identity identity;
  add_luminaire_files(identity, luminaire_table_, photometry_files_);
  if (scene_file_ != render::pillars_name) identity.add_scene(scene_file_, scene_.side_files);
  if (scene::is_gltf(options_.path)) identity.add_file("--path", options_.path);
  const bool is_named =
      options_.path == "fly" || options_.path == "orbit" || options_.path == "camera";
  const std::string usual_path = scene_.rig.viewpoints.empty() ? "orbit" : "camera";
  const auto& camera = options_.fixed_camera;
  const auto or_chosen = [](double value, double unset) {
    return value == unset ? "not given" : fmt::to_string(value);
  };
  return identity.add(released::rules_field, released::name_of(rules_), "current")
      .add("--exclude", text_of(excluded_))
      .add("--up", text_of(scene_.up))
      .add("--unit", options_.unit.symbol, "m")
      .add("--path", options_.path.empty() ? usual_path
                     : is_named            ? options_.path.string()
                                           : "a file")
      .add_hash("the keyframes", sequence_->keyframes())
      .add("--camera", camera ? text_of(camera->position) + "," + text_of(camera->target)
                              : text_of(std::vector{options_.camera_name}))
      .add("--frames", sequence_->frames())
      .add("--fps", options_.frames_per_second)
      .add("the seconds between frames", sequence_->step_seconds())
      .add("--size", fmt::format("{}x{}", options_.width, options_.height))
      .add("--fov", or_chosen(options_.fov_degrees, 0))
      .add("--lights", sequence_->generated_lights())
      .add("--seed", options_.seed)
      .add("--shadows", sequence_->shading().shadows)
      .add("--samples", options_.samples)
      .add("--exposure", options_.exposure_stops)
      .add("--white", or_chosen(options_.white, 0))
      .add("--ambient", sequence_->options().ambient)
      .add("--kernel", options_.method == render::Method::tuned ? "tuned" : "reference");
}

Bytes RenderInput::released_inputs() const {
  return released::render_inputs(scene_.geometry, *sequence_);
}

std::string RenderInput::title() const {
  return fmt::format(
      "{}: {}, {}, {} of {}x{}", scene_file_.filename().string(),
      counted(scene_.geometry.facets.size(), "triangle"),
      scene_.geometry.is_baked
          ? "baked light"
          : counted(sequence_->generated_lights() + scene_.lamps.size() + scene_.suns.size(),
                    "light"),
      counted(sequence_->frames(), "frame"), options_.width, options_.height);
}

}  // namespace tessarun::master
