// Soups on the plane run side by side in one TileBand, too far apart to meet, so that their tiles
// fill the vectors' lanes between them.
//
// A population that repeats only hints that a soup has settled. The proof is that its cells fall
// into periodic clusters which will never meet. That also gives the population for all time, and so
// the exact lifespan.

#include <bit>
#include <numeric>

#include "common/life/census/apgcode.hpp"
#include "common/life/census/incubator.hpp"
#include "common/life/sparse/tile_band.hpp"

namespace tessarun::life::census {
namespace {

/// The periods of nearly all ash divide this.
constexpr std::size_t usual_period = 12;
constexpr int repeating_steps_for_a_trial = 2;
constexpr std::size_t first_review = 256;
constexpr std::size_t first_review_of_growth = 8192;
constexpr std::uint32_t exploding_population = 100'000;

/// Continues the history for one period of the ash's population, and returns that period.
std::size_t extend_by_period(History& history, const std::vector<Cluster>& clusters) {
  std::size_t period = 1;
  for (const Cluster& cluster : clusters) {
    const std::size_t own = std::max<std::size_t>(1, cluster.behaviour->populations.size());
    period = std::lcm(period, own);
    if (period > Ensemble::most_generations) return 0;
  }
  const std::size_t now = history.size() - 1;
  history.resize(now + period, history.back());
  for (const Cluster& cluster : clusters) {
    const std::vector<std::uint32_t>& own = cluster.behaviour->populations;
    for (std::size_t later = 1; !own.empty() && later < period; ++later)
      history[now + later] += own[later % own.size()] - own.front();
  }
  return period;
}

class PlaneIncubator final : public Incubator {
 public:
  PlaneIncubator(const Ensemble& ensemble, Isa isa)
      : ensemble_(ensemble),
        plots_(ensemble.box.area() <= 64 * 64 ? 16 : 1),
        band_({}, isa, {-farthest_coord / 16, farthest_coord / 16}, plots_.size()),
        sweeps_(circuit::sweeps_of(ensemble.rules(), sparse_kernel(isa).tile_shape)) {}

  [[nodiscard]] bool has_room() const override { return running_ < plots_.size(); }

  void start(std::uint64_t soup) override {
    const auto plot =
        std::ranges::find_if(plots_, [](const Plot& one) { return one.history.empty(); });
    const Bytes batch = ensemble_.soup(soup);
    std::uint64_t population = 0;
    // A soup of the usual size then fills the middle of one tile.
    const Coord left = middle_of(plot - plots_.begin()) + 8;
    for (const RowPiece& piece : pieces_of(batch)) {
      band_.add({piece.x + left, piece.y + tile_side / 2, piece.bytes});
      population += piece.population();
    }
    *plot = {.soup = soup, .history = std::move(plot->history)};
    plot->history.push_back(static_cast<std::uint32_t>(population));
    ++running_;
  }

  std::uint64_t step(Separator& separator, std::vector<Fate>& fates) override {
    band_.publish();
    const std::uint64_t work = band_.awake() + plots_.size();
    band_.step(sweeps_, tile_generations, true);
    for (std::size_t index = 0; index < plots_.size(); ++index) {
      Plot& plot = plots_[index];
      if (plot.history.empty()) continue;
      for (const std::uint64_t population : band_.populations(index))
        plot.history.push_back(static_cast<std::uint32_t>(population));
      std::optional<Fate> fate = review(index, separator);
      if (!fate) continue;
      fates.push_back(std::move(*fate));
      band_.clear_plot(index);
      plot.history.clear();
      --running_;
    }
    return work;
  }

 private:
  struct Plot {
    std::uint64_t soup = 0;
    History history;  ///< Empty while it has no soup.
    int repeating_steps = 0;
    int failed_trials = 0;
    std::size_t next_trial = 0;
    std::size_t next_review = first_review;
  };

  [[nodiscard]] static Coord middle_of(std::size_t plot) {
    return static_cast<Coord>(2 * plot + 1) * (TileBand::plot_columns / 2) * tile_side;
  }

  [[nodiscard]] std::optional<Fate> review(std::size_t index, Separator& separator) {
    Plot& plot = plots_[index];
    const History& history = plot.history;
    const std::size_t now = history.size() - 1;
    const auto last_step = history.end() - tile_generations;
    const bool repeats = now > usual_period + tile_generations &&
                         std::equal(last_step, history.end(), last_step - usual_period);
    plot.repeating_steps = repeats ? plot.repeating_steps + 1 : 0;
    const bool is_last = now >= ensemble_.generation_limit;
    std::size_t period =
        is_last || (plot.repeating_steps >= repeating_steps_for_a_trial && now >= plot.next_trial)
            ? usual_period
            : 0;
    if (now >= plot.next_review || is_last) {
      plot.next_review = now + now / 4;
      period = std::max(period, recent_period(history));
      const std::size_t growth = now >= first_review_of_growth ? growth_period(history) : 0;
      if (growth > 0)
        return Fate{plot.soup, {std::string(linear_growth_prefix) + std::to_string(growth)}};
    }
    if (history.back() > exploding_population + 4 * history.front())
      return Fate{plot.soup, {std::string(exploding_code)}};
    if (period == 0) return std::nullopt;
    std::optional<Fate> fate = try_as_ash(index, period, separator);
    if (!fate && is_last) fate = Fate{plot.soup, {std::string(unsettled_code)}};
    return fate;
  }

  [[nodiscard]] std::optional<Fate> try_as_ash(std::size_t index, std::size_t period,
                                               Separator& separator) {
    Plot& plot = plots_[index];
    const std::size_t now = plot.history.size() - 1;
    // An object's period may be many times that of its population.
    const std::size_t longest_period =
        std::max<std::size_t>(4 * period, 16 << std::min(plot.failed_trials / 2, 9));
    const std::vector<Cluster> clusters =
        separator.separate(cells_of(index), static_cast<int>(longest_period), false);
    const bool is_periodic = std::ranges::all_of(clusters, &Cluster::is_periodic);
    const std::uint64_t wait =
        is_periodic ? time_to_next_encounter(clusters) : 16 << std::min(plot.failed_trials++, 24);
    plot.next_trial = now + std::min<std::uint64_t>(wait, now / 2 + 16);
    period = wait == 0 ? extend_by_period(plot.history, clusters) : 0;
    if (period == 0) return std::nullopt;
    Fate fate{plot.soup, {}, first_repeating(plot.history, period)};
    for (const Cluster& cluster : clusters)
      std::ranges::copy(cluster.behaviour->objects, std::back_inserter(fate.objects));
    return fate;
  }

  [[nodiscard]] const Shape& cells_of(std::size_t plot) {
    cells_.clear();
    band_.for_each_stamp_of_plot(plot, [&](const Stamp& stamp) {
      Cell start{static_cast<std::int32_t>(stamp.y),
                 static_cast<std::int32_t>(stamp.x - middle_of(plot))};
      for (const std::uint32_t row : stamp.rows) {
        for (std::uint32_t bits = row; bits != 0; bits &= bits - 1)
          cells_.push_back(start + Cell{0, std::countr_zero(bits)});
        ++start.y;
      }
    });
    std::ranges::sort(cells_);
    return cells_;
  }

  const Ensemble& ensemble_;
  std::vector<Plot> plots_;
  TileBand band_;
  circuit::SweepPair sweeps_;
  std::size_t running_ = 0;
  Shape cells_;
};

}  // namespace

std::unique_ptr<Incubator> make_plane_incubator(const Ensemble& ensemble, Isa isa) {
  return std::make_unique<PlaneIncubator>(ensemble, isa);
}

}  // namespace tessarun::life::census
