#include "master/render/input.hpp"

#include <fmt/core.h>

#include "common/scene/files/scene_file.hpp"
#include "common/store/archive.hpp"
#include "common/store/sealed_file.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/scene_options.hpp"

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
          up_option(up_)};
}

Options RenderInput::light_options() {
  return {
      integer_option(
          "--lights", options_.lights, 0, 100'000,
          "Moving lights to add (default: 1000 for the pillars, 64 for a scene without lights)"),
      flag_option("--shadows", options_.shadows, "Cast a shadow ray to every light in range"),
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

void RenderInput::prepare(const Job& job) {
  // The scene's own animations all play when the name is meant for a path's file.
  const bool has_path_file = scene::is_gltf(options_.path) && options_.path != scene_file_;
  if (!options_.animation.empty() && !has_path_file && !scene::is_gltf(scene_file_)) {
    throw InputError("--animation needs a glTF scene or path");
  }
  scene_ =
      render::read_render_scene(scene_file_, has_path_file ? "" : options_.animation, excluded_);
  job.require_untouched(scene_.side_files);
  for (const std::string& note : scene_.notes) job.log.info(note);
  for (const std::string& warning : scene_.warnings) job.log.warn(warning);
  if (length(up_) > 0) scene_.up = up_;
  if (scene_file_ == render::pillars_name && options_.lights < 0)
    options_.lights = lights_for_pillars;
  options_.seed = job.options.seed;
  sequence_ = std::make_unique<render::FrameSequence>(scene_, options_);
  if (options_.lights < 0 && sequence_->generated_lights() > 0) {
    job.log.info(fmt::format(
        "the scene has no lamp, so it gets {} moving ones; --lights 0 gives plain daylight",
        sequence_->generated_lights()));
  }
  job.log.info(title());
}

Bytes RenderInput::identity(render::FrameSequence::SwarmBy swarm_by) const {
  return to_bytes(hash_of(to_bytes(problem(image::Format::none, Isa::portable)))) +
         sequence_->fingerprint(swarm_by);
}

RenderInput::Opened RenderInput::open_checkpoint(const Job& job, SealedFormat format,
                                                 const Checkpoint::Inputs& more) const {
  using SwarmBy = render::FrameSequence::SwarmBy;
  auto checkpoint = std::make_unique<Checkpoint>(
      job, format, job.options.checkpoint.empty() ? "" : identity(SwarmBy::seed) + more.bytes);
  const std::string words = "scene, path, frames, size, lights, --seed and " + more.in_words;
  auto saved = checkpoint->load(words, [&]() -> Checkpoint::Inputs {
    return {identity(SwarmBy::places) + more.bytes,
            sequence_->generated_lights() > 0
                ? words + ", on a CPU of the same maker, as this older format needs"
                : words};
  });
  return {std::move(checkpoint), std::move(saved)};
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
