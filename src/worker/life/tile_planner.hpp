#pragma once

#include <map>
#include <optional>

#include "common/life/sparse/tile_band.hpp"
#include "worker/life/engine.hpp"

namespace tessarun::worker {

/// Decides how long the tile engine's rounds are, and where its bands are cut. On any rank but 0,
/// only first_cuts() is asked.
class TilePlanner {
 public:
  /// Band i has the rows of tiles from cut i up to the next. They cover the plane, and none is
  /// empty.
  using Cuts = std::vector<life::Coord>;

  /// Of a rank's bands.
  struct Report {
    double tiles = 0;
    double most_tiles = 0;
    double awake = 0;
    double bytes = 0;
    double work = 0;  ///< The tiles computed in the last round.
    double most_work = 0;
    int bands = 0;
    bool has_signal = false;

    void add_band(const life::TileBand& band, double its_work);

    void serialize(auto& archive, unsigned /*version*/) {
      archive& tiles& most_tiles& awake& bytes& work& most_work& bands& has_signal;
    }
  };

  struct Orders {
    Engine::Pause pause = Engine::Pause::none;
    bool regroups = false;
    std::uint64_t generations = 0;  ///< Whole steps, or else less than one.
    bool is_still = false;          ///< Nothing needs computing for them.

    void serialize(auto& archive, unsigned /*version*/) {
      archive& pause& regroups& generations& is_still;
    }
  };

  struct RowLoad {
    life::Coord last_row = 0;
    double tiles = 0;
    double awake = 0;

    void serialize(auto& archive, unsigned /*version*/) { archive& last_row& tiles& awake; }
  };
  using Rows = std::vector<RowLoad>;

  TilePlanner(int workers, double least_band_tiles, double memory_limit_bytes)
      : workers_(workers),
        least_band_tiles_(least_band_tiles),
        memory_limit_bytes_(memory_limit_bytes) {}

  [[nodiscard]] Cuts first_cuts(const life::Box& live) const;

  /// Time that has passed since the last decision was not spent on its round.
  void begin() { round_start_.reset(); }
  [[nodiscard]] Orders decide(const std::vector<Report>& ranks, const Engine::Goal& goal,
                              bool is_asked, double now);

  /// Joins rows until there are some hundreds at most.
  [[nodiscard]] static Rows thinned(const std::map<life::Coord, RowLoad>& by_row);
  /// `current` unless others are clearly better.
  [[nodiscard]] Cuts cuts_for(const std::vector<Rows>& ranks, const Cuts& current) const;

 private:
  [[nodiscard]] int bands_for(double awake) const;
  /// In tiles computed, for the busiest band's load.
  [[nodiscard]] double step_cost(double most_awake, std::size_t bands) const;

  int workers_;
  double least_band_tiles_;
  double memory_limit_bytes_;
  double steps_per_round_ = 1;
  double steps_ = 0;  ///< Of the last round.
  std::optional<double> round_start_;
  double loss_ = 0;  ///< Against ideal cuts, since they were last looked for.
  bool is_short_of_memory_ = false;
  bool has_just_regrouped_ = false;
};

}  // namespace tessarun::worker
