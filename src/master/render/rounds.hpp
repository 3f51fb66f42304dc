#pragma once

// Making the tasks of a rendering round, and putting its results together.

#include "common/render/balance/splitter.hpp"
#include "common/render/kernel.hpp"
#include "master/farm/farm.hpp"

namespace tessarun::master {

using RenderFarm = Farm<render::Kernel>;

struct RoundTasks {
  std::vector<render::Kernel::Task> tasks;
  std::vector<farm::WorkerId> preferred_workers;  ///< For the first of the tasks.

  /// Must come first.
  void add_drawing(const render::Plan& plan);
  void add_survey(const render::Grid& cells);
  void add_encoding(const image::Film& film, std::string_view pixels);
};

/// A whole frame, row by row.
struct Picture {
  Bytes srgb;
  Bytes halves;

  /// Overwrites it with patches that cover it.
  void assemble(const render::Grid& tiles, std::vector<render::Patches> patches);

  [[nodiscard]] std::string_view pixels_to_encode() const { return halves.empty() ? srgb : halves; }
};

[[nodiscard]] render::CostMap tile_seconds_of(const render::Grid& tiles,
                                              const render::Kernel::Result& result);

/// Empty if the round had no survey.
[[nodiscard]] render::Kernel::Survey survey_of(const render::Kernel::Result& result);

}  // namespace tessarun::master
