#include "master/radiosity/options.hpp"

#include "master/cli/scene_options.hpp"

namespace tessarun::master {

Options RadiosityOptions::declare() {
  const Options results{
      files_option(outputs,
                   [](std::filesystem::path& path) {
                     return output_option(
                         "-o,--output", path,
                         "The lit mesh as .ply, .glb, .html or a .png preview; may be repeated",
                         {".ply", ".glb", ".html", ".png"});
                   }),
      output_option("--objects-csv", objects_csv, "Each object's area and mean radiosity",
                    {".csv"}),
      amount_option(
          "--threshold", threshold, 0.001, 1e6,
          "A grid's share at or over this is given (default: 300 lux, or a daylight factor of 2)"),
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
  const Options lights{
      luminaires_option(luminaires),
      flag_option("--daylight-only", daylight_only, "Switch off the lights of the scene file"),
      flag_option("--two-sided", subject.lighting.two_sided,
                  "Give every face a back like its front, which emits too")};
  return subject.declare("--report") + results + sky.declare() + lights + effort;
}

radiosity::Accuracy RadiosityOptions::accuracy() const {
  return {tolerance > 0 ? tolerance : preset.tolerance,
          most_samples > 0 ? most_samples : preset.most_samples};
}

}  // namespace tessarun::master
