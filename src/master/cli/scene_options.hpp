#pragma once

#include <fmt/core.h>

#include "common/scene/camera.hpp"
#include "common/scene/scene.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/cli/option.hpp"
#include "master/resume/identity.hpp"

namespace tessarun::master {

/// As it would be typed.
template <class Real>
[[nodiscard]] std::string text_of(scene::Triple<Real> triple) {
  return fmt::format("{},{},{}", triple.x, triple.y, triple.z);
}

/// In an order of their own.
[[nodiscard]] inline std::string text_of(std::vector<std::string> names) {
  std::ranges::sort(names);
  return names.empty() || names.back().empty() ? "not given" : as_typed(names);
}

[[nodiscard]] inline Option up_option(scene::Vector& up) {
  return choice_option("--up", up, {{"x", {1, 0, 0}}, {"y", {0, 1, 0}}, {"z", {0, 0, 1}}},
                       "The axis that points at the sky (default: y)");
}

[[nodiscard]] inline Option unit_option(scene::Unit& unit) {
  std::vector<std::pair<std::string, scene::Unit>> choices;
  for (const scene::Unit choice : std::initializer_list<scene::Unit>{
           {"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}})
    choices.emplace_back(choice.symbol, choice);
  return choice_option("--unit", unit, choices,
                       "Of the scene's coordinates, and of all places given in them (default: m)");
}

[[nodiscard]] inline Option exclude_option(std::vector<std::string>& names) {
  return {.names = "--exclude",
          .value_name = "NAME",
          .help = "Leave an object out; may be repeated",
          .set = [&names](const std::string& name) { names.push_back(name); },
          .repeats = true};
}

[[nodiscard]] inline Option luminaires_option(std::filesystem::path& table) {
  return input_option("--luminaires", table, "A table of IES or EULUMDAT files, as file,x,y,z");
}

/// Nothing if there is no table.
inline void add_luminaire_files(Identity& identity, const std::filesystem::path& table,
                                const std::vector<std::filesystem::path>& files) {
  if (!table.empty()) identity.add_file("--luminaires", table);
  for (int number = 1; const std::filesystem::path& file : files)
    identity.add_file(fmt::format("luminaire file {}", number++), file);
}

/// Without its `up`.
[[nodiscard]] inline scene::Camera parse_camera(const std::string& text) {
  const std::string expected = "a position and another point to look at, such as 0,1.6,4,0,1,0";
  const auto at = parse_numbers(text, {6}, expected);
  const scene::Camera camera{{at[0], at[1], at[2]}, {at[3], at[4], at[5]}, {}};
  if (camera.position == camera.target) throw InputError(expected);
  return camera;
}

[[nodiscard]] inline Option white_option(double& white) {
  return amount_option("--white", white, 1e-15, 1e15, "The lm/m² shown as white (default: chosen)");
}

[[nodiscard]] inline Option exposure_option(double& stops) {
  return amount_option("--exposure", stops, -30, 30, "Brightens by this many stops (default: 0)");
}

[[nodiscard]] inline Option picture_size_option(int& width, int& height, std::string help) {
  constexpr std::uint64_t longest_side = 16384;
  return {"--size", "WxH", std::move(help), Option::Role::value,
          [&width, &height](const std::string& text) {
            const auto size = parse_size(text, 1, longest_side);
            width = static_cast<int>(size.first);
            height = static_cast<int>(size.second);
          }};
}

}  // namespace tessarun::master
