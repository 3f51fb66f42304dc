#include "common/render/sequence/frame_sequence.hpp"

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/math/random.hpp"
#include "common/render/tiles/renderer.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/store/archive.hpp"
#include "common/system/clock.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::render {
namespace {

using scene::Camera;
using scene::Transform;

constexpr int default_frames = 120;
constexpr int lights_for_dark_scene = 64;
// In unit space. A sun is a point light this far off, whose light varies by 0.01% over the scene.
constexpr double sun_distance = 1e4;
constexpr double farthest_place = 1e6;
constexpr Rgb night_sky{0.008F, 0.012F, 0.028F};

Vector32 within_reach(Vector place) {
  const Vector limit = Vector{1, 1, 1} * farthest_place;
  return is_finite(place) ? highest_of(lowest_of(place, limit), -limit).as<float>()
                          : limit.as<float>();
}

Vector direction_after(const Transform& move, Vector direction) {
  const Vector moved = unit(move.of_direction(direction));
  return is_finite(moved) ? moved : direction;
}

Light light_of(const scene::Lamp& lamp, const Transform& move, const RenderScene& scene) {
  Light light{
      within_reach(scene.to_unit_space(move.of_point(lamp.position))),
      lamp.range > 0 ? static_cast<float>(std::min(std::pow(scene.scale / lamp.range, 2), 1e12))
                     : 0,
      lowest_of(lamp.intensity.as<double>() / (scene.scale * scene.scale), {1e20, 1e20, 1e20})
          .as<float>()};
  light.mount = lamp.mount;
  if (lamp.outer_cosine >= -1) {
    light.cone_scale = 1 / std::max(lamp.inner_cosine - lamp.outer_cosine, 0.001F);
    light.cone_offset = -lamp.outer_cosine * light.cone_scale;
    light.axis = direction_after(move, lamp.axis).as<float>();
  }
  return light;
}

Bytes keyframes_of(const scene::Rig& rig) {
  Bytes bytes;
  for (const scene::Channel& channel : rig.channels) {
    bytes += to_bytes(channel.node) + to_bytes(channel.property) + to_bytes(channel.interpolation) +
             to_bytes(channel.times) + to_bytes(channel.values);
  }
  return bytes;
}

}  // namespace

FrameSequence::FrameSequence(const RenderScene& scene, SequenceOptions options)
    : scene_(scene), options_(std::move(options)), step_seconds_(1 / options_.frames_per_second) {
  choose_path();
  choose_lighting();
}

void FrameSequence::choose_path() {
  const std::filesystem::path& path = options_.path;
  const bool wants_own_camera =
      path == "camera" || !options_.camera_name.empty() || !scene_.rig.viewpoints.empty();
  if (options_.fixed_camera) {
    if (!path.empty()) throw InputError("give either --path or a position for --camera");
    if (scene_.rig.duration() > 0 || options_.frames == 0) fit_frames_to(0, scene_.rig.duration());
    options_.fixed_camera->up = scene_.up;
    path_ = [camera = in_unit_space(*options_.fixed_camera)](int /*frame*/) { return camera; };
  } else if (scene::is_gltf(path)) {
    follow_viewpoint(scene::read_rig(path, options_.animation), path);
  } else if (path == "camera" || (path.empty() && wants_own_camera)) {
    follow_viewpoint(scene_.rig, "the scene");
  } else if (!options_.camera_name.empty()) {
    throw InputError("--camera names a glTF camera, which this --path does not use; leave one out");
  } else if (path.empty() || path == "orbit" || path == "fly") {
    if (options_.frames == 0 && scene_.rig.duration() > 0) fit_frames_to(0, scene_.rig.duration());
    if (options_.frames == 0) options_.frames = default_frames;
  } else {
    follow_waypoints();
  }
}

void FrameSequence::follow_waypoints() {
  if (!options_.path.has_extension() && !std::filesystem::exists(options_.path)) {
    throw InputError(fmt::format("--path cannot be {}; give orbit, fly, camera or a file",
                                 quoted_word(options_.path.string())));
  }
  Waypoints waypoints = read_waypoints(options_.path, options_.unit.symbol);
  fit_frames_to(waypoints.points.front().time, waypoints.points.back().time);
  for (const auto& [time, position, target] : waypoints.points) {
    path_keyframes_ += to_bytes(
        std::array{time, position.x, position.y, position.z, target.x, target.y, target.z});
  }
  path_ = [this, waypoints = std::move(waypoints)](int frame) {
    // The nudge keeps rounding from putting a frame that falls on a cut before it.
    const auto [time, position, target] = waypoints.at(time_of(frame) + 1e-9 * step_seconds_);
    return in_unit_space({position, target, scene_.up});
  };
}

void FrameSequence::follow_viewpoint(scene::Rig rig, const std::filesystem::path& file) {
  std::vector<std::string> names;
  for (const auto& viewpoint : rig.viewpoints) names.push_back(viewpoint.name);
  if (names.empty())
    throw InputError(file, "it has no perspective camera; use --path orbit or fly, or a CSV path");
  const std::size_t index = options_.camera_name.empty()
                                ? 0
                                : std::ranges::find(names, options_.camera_name) - names.begin();
  if (index == names.size()) {
    throw InputError(file, fmt::format("--camera names {}, but the cameras are {}",
                                       quoted_word(options_.camera_name), some_of(names)));
  }
  const double duration = std::max(rig.duration(), scene_.rig.duration());
  if (duration > 0 || options_.frames == 0) fit_frames_to(0, duration);
  path_keyframes_ = keyframes_of(rig);
  side_files_ = rig.side_files;
  path_ = [this, index, rig = std::move(rig)](int frame) {
    return in_unit_space(rig.viewpoints[index].camera(rig.worlds_at(time_of(frame))));
  };
}

void FrameSequence::fit_frames_to(double start_seconds, double end_seconds) {
  start_seconds_ = start_seconds;
  const double duration = end_seconds - start_seconds;
  if (options_.frames > 1 && duration > 0) step_seconds_ = duration / (options_.frames - 1);
  if (options_.frames > 0) return;
  const double frames = std::floor(duration / step_seconds_ + 1e-3) + 1;
  if (frames > most_frames) {
    throw InputError(
        fmt::format("the path lasts {}, which is over the limit of {} frames; give --frames, or "
                    "times in seconds",
                    duration_text(duration), most_frames));
  }
  options_.frames = static_cast<int>(frames);
}

Camera FrameSequence::in_unit_space(Camera camera) const {
  Vector sight = unit(camera.target - camera.position);
  if (!is_finite(sight)) sight = {};
  camera.position = within_reach(scene_.to_unit_space(camera.position)).as<double>();
  camera.target = camera.position + sight;
  return camera;
}

void FrameSequence::choose_lighting() {
  const bool is_baked = scene_.geometry.is_baked;
  if (is_baked && (options_.lights > 0 || options_.shadows == true)) {
    throw InputError(
        "a baked scene has its light and shadows already; leave out --lights and --shadows");
  }
  if (options_.lights < 0)
    options_.lights = is_baked || scene_.has_lights() ? 0 : lights_for_dark_scene;
  if (!options_.shadows) options_.shadows = scene_.has_lights() && options_.lights == 0;
  if (options_.ambient < 0)
    options_.ambient = options_.lights > 0 || scene_.has_lights() ? 0.03 : 0.8;
  if (options_.white == 0) options_.white = is_baked ? scene_.white : measure_white();
  const auto white = static_cast<float>(options_.white);
  const Vector aside = scene::Room({{}, {}}, scene_.up).heading(0.5, 0);
  shading_ = {.gain = static_cast<float>(std::exp2(options_.exposure_stops)) / white,
              .ambient = static_cast<float>(options_.ambient) * white,
              .ambient_source = unit(scene_.up + aside * 0.4).as<float>(),
              .up = scene_.up.as<float>(),
              .background = is_baked ? scene_.sky : night_sky * white,
              .samples = options_.samples,
              .shadows = options_.shadows == true,
              .method = options_.method};
}

/// A little above most of what the scene's own lights give in a few frames, to half a stop.
double FrameSequence::measure_white() const {
  if (!scene_.has_lights()) return 1;
  constexpr int views = 5;
  constexpr int side = tile_side;
  const Shading shading{.shadows = options_.shadows == true};
  std::vector<float> levels;
  LightList lights;
  for (int index = 0; index < views; ++index) {
    View view = view_with_own_lights(index * (options_.frames - 1) / (views - 1));
    drop_unseen_lights(view, options_.width, options_.height);
    view.lens.across = view.lens.across * (static_cast<float>(options_.width) / side);
    view.lens.down = view.lens.down * (static_cast<float>(options_.height) / side);
    std::ranges::fill(view.parts, Transform{});  // The probe's parts are at rest.
    const Frame frame(std::move(view));
    std::array<char, std::size_t{3} * side * side> srgb{};
    std::array<float, srgb.size()> linear{};
    portable_renderer().draw({scene_.geometry, probe().rays(), shading, frame}, {0, 0, side, side},
                             {{0, 0, side, side}, srgb.data(), linear.data()}, lights);
    for (std::size_t at = 0; at < linear.size(); at += 3) {
      if (const float level = largest(Rgb{linear[at], linear[at + 1], linear[at + 2]});
          std::isnormal(level))
        levels.push_back(level);
    }
  }
  if (levels.empty()) return 1;
  std::ranges::sort(levels);
  return std::exp2(std::round(2 * std::log2(1.3 * levels[levels.size() * 9 / 10])) / 2);
}

Camera FrameSequence::camera_at(int frame) const {
  if (!path_)
    path_ = options_.path == "fly"
                ? fly_path(probe(), options_.seed)
                : orbit_path(probe(), options_.frames, 1.0 * options_.width / options_.height);
  Camera camera = path_(frame);
  if (options_.fov_degrees > 0) camera.vertical_fov_degrees = options_.fov_degrees;
  return camera;
}

View FrameSequence::view_with_own_lights(int frame) const {
  View view{lens_of(camera_at(frame), options_.width, options_.height)};

  const std::vector<Transform> moves = scene_.moves_at(time_of(frame));
  const auto move_of = [&](const std::vector<std::size_t>& nodes, std::size_t index) {
    // Luminaires come last, and have no node.
    return moves.empty() || index >= nodes.size() ? Transform{} : moves[nodes[index]];
  };
  for (const std::size_t node : scene_.part_nodes)
    view.parts.push_back(scene_.in_unit_space(moves[node]));
  for (std::size_t index = 0; index < scene_.suns.size(); ++index) {
    const auto [direction, irradiance] = scene_.suns[index];
    view.lights.push_back(
        {(direction_after(move_of(scene_.sun_nodes, index), direction) * sun_distance).as<float>(),
         0, irradiance * static_cast<float>(sun_distance * sun_distance)});
  }
  for (std::size_t index = 0; index < scene_.lamps.size(); ++index) {
    view.lights.push_back(light_of(scene_.lamps[index], move_of(scene_.lamp_nodes, index), scene_));
  }
  return view;
}

void FrameSequence::prepare() const { static_cast<void>(setup(0)); }

FrameSetup FrameSequence::setup(int frame) const {
  const Camera camera = camera_at(frame);
  View view = view_with_own_lights(frame);
  if (!procedural_lights_)
    procedural_lights_.emplace(probe(), options_.lights, options_.seed,
                               static_cast<float>(options_.white));
  procedural_lights_->add_lights(time_of(frame), view.lights);
  const ViewFeatures view_features = view_features_of(camera, view.lights, probe().room());
  drop_unseen_lights(view, options_.width, options_.height);
  return {std::move(view), view_features};
}

double FrameSequence::estimate_seconds(int frame, Isa isa) const {
  constexpr int most_tiles = 32;
  constexpr double enough_seconds = 0.05;
  View view = setup(frame).view;
  std::ranges::fill(view.parts, Transform{});
  const Frame at_rest(std::move(view));
  const Grid tiles{options_.width, options_.height};
  const TileRenderer renderer = renderer_for(shading_.method, isa);
  std::array<char, std::size_t{3} * tile_side * tile_side> srgb{};
  LightList lights;
  const double start = steady_seconds();
  double pixels = 0;
  for (int sample = 0;
       sample < most_tiles && (sample == 0 || steady_seconds() < start + enough_seconds);
       ++sample) {
    const Rect tile = tiles.rect_of(static_cast<int>(KeyedRandom(sample).next() % tiles.cells()));
    renderer.draw({scene_.geometry, probe().rays(), shading_, at_rest}, tile, {tile, srgb.data()},
                  lights);
    pixels += static_cast<double>(tile.pixels());
  }
  return (steady_seconds() - start) * static_cast<double>(tiles.frame().pixels()) / pixels;
}

Bytes FrameSequence::keyframes() const { return path_keyframes_ + keyframes_of(scene_.rig); }

}  // namespace tessarun::render
