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
  /// The whole frame, for any number of workers.
  void add_rows(const render::Grid& tiles);
  [[nodiscard]] RenderFarm::AddTask adder() {
    return [this](render::Kernel::Task task) { tasks.push_back(std::move(task)); };
  }
};

void add_probes(const render::Grid& cells, const RenderFarm::AddTask& add);
void add_encoding(const image::OutputSpec& spec, std::string_view pixels,
                  const RenderFarm::AddTask& add);

/// A frame that is being put together, row by row.
struct Picture {
  std::vector<render::Rect> drawn;
  Bytes srgb;
  Bytes halves;

  /// Takes the pixels out of `result`.
  void paste(const render::Grid& tiles, render::Kernel::Result& result);

  [[nodiscard]] std::uint64_t pixels_drawn() const;
  [[nodiscard]] std::string_view pixels_to_encode() const { return halves.empty() ? srgb : halves; }

  /// What has been drawn, as paste() takes it.
  [[nodiscard]] render::Patches patches(const render::Grid& tiles) const;
};

[[nodiscard]] render::CostMap tile_seconds_of(const render::Grid& tiles,
                                              const render::Kernel::Result& result);

/// Empty if the round had no probes.
[[nodiscard]] render::Kernel::CostProbe probe_of(const render::Kernel::Result& result);

}  // namespace tessarun::master
