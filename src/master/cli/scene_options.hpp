#pragma once

#include "common/scene/vector.hpp"
#include "master/cli/option.hpp"

namespace tessarun::master {

[[nodiscard]] inline Option up_option(scene::Vector& up) {
  return choice_option("--up", up, {{"x", {1, 0, 0}}, {"y", {0, 1, 0}}, {"z", {0, 0, 1}}},
                       "The axis that points at the sky (default: y)");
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
