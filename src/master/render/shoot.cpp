#include "master/render/shoot.hpp"

#include <fmt/core.h>

#include "common/base/archive.hpp"
#include "common/base/errors.hpp"
#include "common/base/sealed_file.hpp"
#include "common/base/text.hpp"
#include "common/scene/files/scene_file.hpp"
#include "master/cli/scene_options.hpp"

namespace tessarun::master {
namespace {

constexpr int lights_for_pillars = 1000;

}  // namespace

Options Shoot::path_options() {
  Option path = or_words(
      input_option("--path", brief_.path,
                   "A CSV or glTF file, or the scene's own camera (default: that, or orbit)"),
      {"orbit", "fly", "camera"});
  path.value_name = "orbit|fly|camera|FILE";
  return {
      path,
      {"--camera", "NAME|X,Y,Z,X,Y,Z", "A glTF camera, or a fixed position and target",
       Option::Role::value,
       [this](const std::string& text) {
         if (text.find(',') == std::string::npos) {
           brief_.camera_name = text;
         } else {
           brief_.fixed_camera = parse_camera(text);
         }
       }},
      {"--animation", "NAME", "The glTF animation to play, by name or number (default: all)",
       Option::Role::value, [this](const std::string& text) { brief_.animation = text; }},
      integer_option("--frames", brief_.frames, 1, render::most_frames,
                     "They span an orbit or a timed path (default: 120, or the path's length)"),
      amount_option("--fps", brief_.frames_per_second, 0.01, 1000, "Frames a second (default: 30)"),
      picture_size_option(brief_.width, brief_.height, "Of a frame (default: 1280x720)"),
      amount_option("--fov", brief_.fov_degrees, 1, 170,
                    "The vertical field of view in degrees (default: the path's)"),
      up_option(up_)};
}

Options Shoot::light_options() {
  return {
      integer_option(
          "--lights", brief_.lights, 0, 100'000,
          "Moving lights to add (default: 1000 for the pillars, 64 for a scene without lights)"),
      flag_option("--shadows", brief_.shadows, "Cast a shadow ray to every light in range"),
      integer_option("--samples", brief_.samples, 1, 256,
                     "Rays for each pixel, which smooth the edges (default: 1)"),
      exposure_option(brief_.exposure_stops),
      white_option(brief_.white),
      amount_option(
          "--ambient", brief_.ambient, 0, 10,
          "Light from all round, as a share of white (default: 0.03, or 0.8 without lights)"),
      choice_option("--kernel", brief_.method,
                    {{"tuned", render::Method::tuned}, {"reference", render::Method::reference}},
                    "Packets and light lists (default), or one ray and every light")};
}

Options Shoot::declare() {
  const Option scene =
      or_words(input_option("scene", scene_, "OBJ, glTF, a radiosity result, or builtin:pillars"),
               {std::string(render::pillars_name)});
  return Options{required(scene), exclude_option(excluded_)} + path_options() + light_options() +
         Options{
             tuning(flag_option("--dedicated-master", dedicated_master_, "Rank 0 draws nothing"))};
}

void Shoot::prepare(const Job& job) {
  // The scene's own animations all play when the name is meant for a path's file.
  const bool has_path_file = scene::is_gltf(brief_.path) && brief_.path != scene_;
  if (!brief_.animation.empty() && !has_path_file && !scene::is_gltf(scene_)) {
    throw InputError("--animation needs a glTF scene or path");
  }
  set_ = render::read_set(scene_, has_path_file ? "" : brief_.animation, excluded_);
  job.require_untouched(set_.side_files);
  for (const std::string& note : set_.notes) job.log.info(note);
  if (length(up_) > 0) set_.up = up_;
  if (scene_ == render::pillars_name && brief_.lights < 0) brief_.lights = lights_for_pillars;
  brief_.seed = job.options.seed;
  director_ = std::make_unique<render::Director>(set_, brief_);
  if (brief_.lights < 0 && director_->generated_lights() > 0) {
    job.log.info(fmt::format(
        "the scene has no lamp, so it gets {} moving ones; --lights 0 gives plain daylight",
        director_->generated_lights()));
  }
  job.log.info(title());
}

Bytes Shoot::identity(render::Director::SwarmBy swarm_by) const {
  return to_bytes(hash_of(to_bytes(problem(image::Format::none, Isa::portable)))) +
         director_->fingerprint(swarm_by);
}

Shoot::Opened Shoot::open_checkpoint(const Job& job, SealedFormat format,
                                     const Checkpoint::Inputs& more) const {
  using SwarmBy = render::Director::SwarmBy;
  auto checkpoint = std::make_unique<Checkpoint>(
      job, format, job.options.checkpoint.empty() ? "" : identity(SwarmBy::seed) + more.bytes);
  const std::string words = "scene, path, frames, size, lights, --seed and " + more.in_words;
  auto saved = checkpoint->load(words, [&]() -> Checkpoint::Inputs {
    return {identity(SwarmBy::places) + more.bytes,
            director_->generated_lights() > 0
                ? words + ", on a CPU of the same maker, as this older format needs"
                : words};
  });
  return {std::move(checkpoint), std::move(saved)};
}

std::string Shoot::title() const {
  return fmt::format(
      "{}: {}, {}, {} of {}x{}", scene_.filename().string(),
      counted(set_.scenery.facets.size(), "triangle"),
      set_.scenery.is_baked
          ? "baked light"
          : counted(director_->generated_lights() + set_.lamps.size() + set_.suns.size(), "light"),
      counted(director_->frames(), "frame"), brief_.width, brief_.height);
}

}  // namespace tessarun::master
