#pragma once

#include <optional>

#include "common/farm/keyed.hpp"
#include "common/forest/forest.hpp"
#include "common/image/strips.hpp"
#include "common/io/bytes.hpp"
#include "common/render/balance/features.hpp"
#include "common/render/ray_pool.hpp"
#include "common/render/whole_frame.hpp"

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
/// left with little to do between rounds. Or else each of its tasks is a whole frame.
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
    std::string probe_file;     ///< A rank that can see it writes its whole frames itself.

    void serialize(auto& archive, unsigned /*version*/) {
      archive& drawn& probed& new_forest& probe_file;
    }
  };

  struct Task {
    enum class Kind : std::uint8_t { draw, encode, probe, whole };

    Kind kind = Kind::draw;
    std::vector<Rect> rects;  ///< To draw, from the last. None is empty.
    int first = 0;  ///< The strip to encode, the first coarse cell to probe, or the frame.
    int end = 0;
    Bytes pixels;  ///< Of the strip.

    // Of a whole frame, which no checkpoint holds.
    View view{};
    std::string file{};
    /// It stays with the worker, so to the ledger the frame is not begun until it is finished.
    std::shared_ptr<WholeFrame> progress{};

    void serialize(auto& archive, unsigned /*version*/) {
      archive& kind& first& end& pixels;
      if (kind == Kind::whole) archive& view& file;
      serialize_raw(archive, rects);
    }
  };

  /// Of some coarse cells.
  struct CostProbe {
    std::vector<float> features;
    std::vector<float> forecast;  ///< Empty while there is no forest.
    double seconds = 0;           ///< That the features took.

    void serialize(auto& archive, unsigned /*version*/) {
      serialize_raw(archive, features, forecast, seconds);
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
    farm::Keyed<FinishedFrame, int> frames;

    void serialize(auto& archive, unsigned /*version*/) {
      archive& patches& codes& probes& frames;
      serialize_raw(archive, times);
    }
  };

  static constexpr bool is_wired = true;
  static constexpr bool is_only_for_workers = true;
  static constexpr double slice_seconds = 50e-6;
  static constexpr double result_bytes = 48e3;

  Kernel(Problem problem, Isa isa);

  void begin_round(Round round);

  /// The unit of the budget is a tile.
  bool advance(Task& task, Result& result, std::uint64_t budget) const;
  [[nodiscard]] static std::optional<Task> split(Task& task);
  [[nodiscard]] static double weight(const Task& task);
  static void merge(Result& result, Result other);

 private:
  void draw(Rect band, Result& result) const;
  bool advance_whole_frame(Task& task, Result& result) const;

  Problem problem_;
  Grid tiles_;
  DensityGrid density_;
  mutable RayPool rays_;
  TileRenderer renderer_;
  Frame drawn_;
  Frame probed_;
  forest::Forest forest_;
  bool writes_files_ = false;
};

}  // namespace tessarun::render
