#pragma once

#include <optional>

#include "common/life/seams.hpp"
#include "master/life/pilot.hpp"

namespace tessarun::master {

/// Advances a board on any grid with any engine. It sees to the edges that the engine does not
/// know, counts where the engine cannot, and may let a LifePilot change the engine.
class LifeCourse {
 public:
  explicit LifeCourse(LifeBoard& board, const std::optional<LifePilot::Brief>& brief = {});

  /// As in worker::Engine.
  worker::Engine::Advance advance(const worker::Engine::Goal& goal,
                                  const worker::Engine::Watch& watch = {});
  /// Those that the last advance() counted.
  [[nodiscard]] const std::vector<life::Count>& populations() const { return populations_; }
  /// How many each EngineKind has done.
  [[nodiscard]] const std::array<std::uint64_t, 3>& generations() const { return generations_; }

 private:
  // These may do less than they are asked, without a pause.
  worker::Engine::Advance take_leg(const worker::Engine::Goal& leg,
                                   const worker::Engine::Watch& watch);
  worker::Engine::Advance near_edges(std::uint64_t generations, const worker::Engine::Watch& watch);
  [[nodiscard]] bool engine_knows_edges() const;

  LifeBoard& board_;
  std::optional<life::Seams> seams_;
  std::optional<LifePilot> pilot_;
  std::vector<life::Count> populations_;
  std::array<std::uint64_t, 3> generations_{};
};

}  // namespace tessarun::master
