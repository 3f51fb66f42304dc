#pragma once

#include <optional>

#include "common/farm/keyed.hpp"
#include "common/forest/forest.hpp"
#include "common/image/strips.hpp"
#include "common/io/bytes.hpp"
#include "common/render/balance/features.hpp"

namespace tessarun::render {

/// Pixels that one worker has drawn.
struct Patches {
  std::vector<Rect> rects;
  Bytes srgb;    ///< Of each rect in turn, row by row.
  Bytes halves;  ///< Likewise in linear light, if the film is EXR.

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_raw(archive, rects);
    archive& srgb& halves;
  }
};

/// A round draws one frame, encodes the one before and probes the one after, so that rank 0 is
/// left with little to do between rounds.
class Kernel {
 public:
  struct Problem {
    Geometry geometry;
    Shading shading;
    image::OutputSpec spec;
    Isa ray_isa = Isa::portable;

    void serialize(auto& archive, unsigned /*version*/) {
      archive& geometry& shading& spec.format& spec.width& spec.height& spec
          .frames_per_second& ray_isa;
    }
  };

  struct Round {
    View drawn;
    View probed;
    forest::Forest new_forest;  ///< If it has trees, it makes the forecasts from now on.

    void serialize(auto& archive, unsigned /*version*/) { archive& drawn& probed& new_forest; }
  };

  struct Task {
    enum class Kind : std::uint8_t { draw, encode, probe };

    Kind kind = Kind::draw;
    std::vector<Rect> rects;  ///< To draw, from the last. None is empty.
    int first = 0;            ///< The strip to encode, or the first coarse cell to probe.
    int end = 0;
    Bytes pixels;  ///< Of the strip.

    void serialize(auto& archive, unsigned /*version*/) {
      archive& kind& first& end& pixels;
      serialize_raw(archive, rects);
    }
  };

  /// Of some coarse cells.
  struct CostProbe {
    std::vector<float> features;
    std::vector<float> forecast;  ///< Empty while there is no forest.

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_raw(archive, features, forecast);
    }
  };

  struct TileTime {
    int tile = 0;
    float seconds = 0;
  };

  struct Result {
    std::vector<Patches> patches;
    std::vector<TileTime> times;         ///< A tile that was cut has several.
    farm::Keyed<Bytes, int> codes;       ///< By strip.
    farm::Keyed<CostProbe, int> probes;  ///< By first cell.

    void serialize(auto& archive, unsigned /*version*/) {
      archive& patches& codes& probes;
      serialize_raw(archive, times);
    }
  };

  static constexpr bool is_wired = true;
  static constexpr double slice_seconds = 50e-6;
  static constexpr double result_bytes = 48e3;

  Kernel(const Problem& problem, Isa isa);

  void begin_round(Round round);

  /// The unit of the budget is a tile.
  bool advance(Task& task, Result& result, std::uint64_t budget) const;
  [[nodiscard]] static std::optional<Task> split(Task& task);
  [[nodiscard]] static double weight(const Task& task);
  static void merge(Result& result, Result other);

 private:
  void draw(Rect band, Result& result) const;

  Problem problem_;
  Grid tiles_;
  scene::RayScene rays_;
  DensityGrid density_;
  TileRenderer renderer_;
  Frame drawn_;
  Frame probed_;
  forest::Forest forest_;
};

}  // namespace tessarun::render
