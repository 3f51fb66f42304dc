#pragma once

#include <map>

#include "common/radiosity/annual/year.hpp"
#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {

/// The chances with which panes are aimed at.
class Portals {
 public:
  Portals() = default;
  explicit Portals(const std::map<std::uint32_t, double>& yields) {
    double total = 0;
    for (const auto& [pane, yield] : yields) total += yield;
    for (const auto& [pane, yield] : yields) {
      panes_.push_back(pane);
      below_.push_back(below_.back() + static_cast<float>(yield / total));
    }
  }

  [[nodiscard]] bool empty() const { return panes_.empty(); }

  /// Stretches what is left of the number back to [0, 1].
  [[nodiscard]] std::uint32_t pick(float& number) const {
    const std::size_t index =
        std::upper_bound(below_.begin() + 1, below_.end() - 1, number) - below_.begin() - 1;
    number = std::min(
        (number - below_[index]) / std::max(below_[index + 1] - below_[index], 1e-20F), 1.0F);
    return panes_[index];
  }

  [[nodiscard]] float chance_of(std::uint32_t pane) const {
    const std::size_t index = std::ranges::lower_bound(panes_, pane) - panes_.begin();
    return index < panes_.size() && panes_[index] == pane ? below_[index + 1] - below_[index] : 0;
  }

 private:
  std::vector<std::uint32_t> panes_;
  std::vector<float> below_{0};
};

/// Follows light backwards, from a surface to the sky.
class PathTracer {
 public:
  /// Where a path stands, and the share of the light there that reaches its start.
  struct Vertex {
    Vector32 position;
    Vector32 normal;
    Rgb carried{1, 1, 1};
  };

  /// A way out of the scene, and the lux that it gives for each unit of its patch's exitance.
  struct Escape {
    std::uint32_t patch = 0;
    float weight = 0;
    std::uint32_t pane = scene::no_triangle;  ///< The first on it.
  };

  /// Each from 0 to 1.
  using Numbers = std::array<float, 4>;

  PathTracer(const TracedScene& traced, const Year& year, const SkyPatches& patches,
             KeyedRandom random)
      : traced_(traced), year_(year), patches_(patches), random_(random) {}

  /// Adds the vertex's direct light to `escapes`, and returns the next vertex, if there is one.
  std::optional<Vertex> step(const Vertex& vertex, const Numbers& numbers,
                             std::vector<Escape>& escapes);
  /// Adds all of its light.
  void follow(Vertex vertex, std::vector<Escape>& escapes);

  void aim_at(Portals portals) { portals_ = std::move(portals); }
  [[nodiscard]] std::uint64_t rays() const { return rays_; }

 private:
  float draw() { return static_cast<float>(random_.next() >> 40) * 0x1p-24F; }
  void aim_through_pane(const Vertex& vertex, float first, float second,
                        std::vector<Escape>& escapes);
  std::optional<Vertex> go_on(const Vertex& vertex, float spread, float turn,
                              std::vector<Escape>& escapes);
  [[nodiscard]] Escape escape_of(const Vertex& vertex, Vector32 direction,
                                 const TracedScene::Passage& passage) const;

  const TracedScene& traced_;
  const Year& year_;
  const SkyPatches& patches_;
  KeyedRandom random_;
  Portals portals_;
  std::uint64_t rays_ = 0;
};

}  // namespace tessarun::radiosity
