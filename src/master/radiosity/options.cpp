#include "master/radiosity/options.hpp"

#include "common/text/errors.hpp"
#include "master/cli/scene_options.hpp"

namespace tessarun::master {
namespace {

using scene::Vector;

constexpr double default_sun_lux = 100'000;

/// From one number, or three.
scene::Rgb light_of(std::span<const double> lux, const std::string& expected) {
  if (std::ranges::min(lux) < 0) throw InputError(expected);
  return Vector{lux.front(), lux[lux.size() / 2], lux.back()}.as<float>();
}

Options lighting_options(radiosity::LightingOptions& lighting) {
  return {{"--sky", "LUX", "A uniform sky that gives level ground this much; also takes R,G,B",
           Option::Role::value,
           [&lighting](const std::string& text) {
             const std::string expected = "lux, such as 10000, or R,G,B";
             lighting.sky = light_of(parse_numbers(text, {1, 3}, expected), expected);
           }},
          {"--sun", "X,Y,Z[,LUX]",
           "A sun in this direction (default: 100000 lux); LUX may be R,G,B", Option::Role::value,
           [&lighting](const std::string& text) {
             const std::string expected =
                 "the direction to the sun and its lux, such as 1,2,-1,50000";
             std::vector<double> numbers = parse_numbers(text, {3, 4, 6}, expected);
             if (numbers.size() == 3) numbers.push_back(default_sun_lux);
             const Vector direction = unit(Vector{numbers[0], numbers[1], numbers[2]});
             if (!is_finite(direction)) throw InputError(expected);
             lighting.suns = {{direction, light_of(std::span(numbers).subspan(3), expected)}};
           }},
          up_option(lighting.up),
          flag_option("--two-sided", lighting.two_sided,
                      "Give every face a back like its front, which emits too"),
          exclude_option(lighting.excluded)};
}

}  // namespace

Options RadiosityOptions::declare() {
  const Options results{
      required(input_option("scene", scene, "An OBJ, glTF or GLB file")),
      files_option(outputs,
                   [](std::filesystem::path& path) {
                     return output_option(
                         "-o,--output", path,
                         "The lit mesh as .ply, .glb, .html or a .png preview; may be repeated",
                         {".ply", ".glb", ".html", ".png"});
                   }),
      output_option("--objects-csv", objects_csv, "Each object's area and mean radiosity",
                    {".csv"}),
      input_option("--sensors", sensors, "Measure irradiance at these `x y z nx ny nz` lines"),
      output_option("--sensors-csv", sensors_csv, "The sensors' readings", {".csv"}),
      {"--camera", "X,Y,Z,X,Y,Z",
       "Position and target for the preview and the page (default: chosen)", Option::Role::value,
       [this](const std::string& text) { camera = parse_camera(text); }},
      picture_size_option(preview_width, preview_height, "The preview's size (default: 1280x720)"),
      exposure_option(exposure_stops),
      white_option(white)};
  const Options effort{
      choice_option("--quality", preset,
                    {{"draft", {0.05, 1024}}, {"default", {}}, {"high", {0.006, 32768}}},
                    "Presets for the next two (default: default)"),
      amount_option("--tolerance", tolerance, 0.001, 0.5,
                    "The mean relative error to aim at (presets: 0.05, 0.02, 0.006)"),
      integer_option("--max-samples", most_samples, 32, 1 << 18,
                     "Samples of one leaf, about two rays each (presets: 1024, 4096, 32768)"),
      choice_option(
          "--kernel", method,
          {{"tuned", radiosity::Method::tuned}, {"reference", radiosity::Method::reference}},
          "Ray packets with light sampling (default), or plain random rays"),
      tuning(integer_option("--batch-size", batch_size, 1, 1'000'000'000,
                            "Samples in a batch (default: chosen for each pass)")),
      tuning(integer_option("--batches-in-flight", batches_in_flight, 1, 100'000,
                            "The most batches that one worker holds (default: 8)")),
      tuning(flag_option("--dedicated-master", dedicated_master, "Rank 0 casts no batches"))};
  return results + lighting_options(lighting) + Options{unit_option(unit)} + effort;
}

radiosity::Accuracy RadiosityOptions::accuracy() const {
  return {tolerance > 0 ? tolerance : preset.tolerance,
          most_samples > 0 ? most_samples : preset.most_samples};
}

}  // namespace tessarun::master
