// A bounded board runs on the dense kernel, and has settled once it is as it was after some earlier
// time block. A spaceship that misses everything delays that until it has come all the way round.

#include <unordered_map>

#include "common/life/census/apgcode.hpp"
#include "common/life/census/incubator.hpp"
#include "common/life/sparse/kernel.hpp"
#include "common/life/strip.hpp"
#include "common/store/checksum.hpp"

namespace tessarun::life::census {
namespace {

/// No object of a torus is taken to be larger than this.
constexpr Coord seam_margin = 64;
constexpr int longest_period_on_a_board = 128;

class BoardIncubator final : public Incubator {
 public:
  BoardIncubator(const Ensemble& ensemble, Isa isa)
      : ensemble_(ensemble),
        isa_(isa),
        cells_(ensemble.grid.cells()),
        wraps_(ensemble.grid.edge() == Edge::wrap),
        depth_(static_cast<int>(wraps_ ? std::min<Coord>(max_depth, cells_.y.size()) : max_depth)) {
  }

  [[nodiscard]] bool has_room() const override { return !strip_; }

  void start(std::uint64_t soup) override {
    strip_ = make_tuned_strip({ensemble_.rules(), ensemble_.grid, cells_, depth_}, isa_);
    const Bytes batch = ensemble_.soup(soup);
    fate_ = {.soup = soup, .history = {0}};
    for (const RowPiece& piece : pieces_of(batch)) {
      strip_->add(piece);
      fate_.history.front() += static_cast<std::uint32_t>(piece.population());
    }
    seen_.clear();
  }

  std::uint64_t step(Separator& separator, std::vector<Fate>& fates) override {
    const std::size_t now = fate_.history.size() - 1;
    const auto stored = strip_->stored_rows(cells_.y);
    const auto [earlier, is_new] = seen_.try_emplace(
        hash_of({reinterpret_cast<const char*>(stored.data()), stored.size()}), now);
    if (is_new && now < ensemble_.generation_limit) {
      run_time_block();
    } else {
      fate_.period = now - earlier->second;
      if (is_new) fate_.objects = {std::string(unsettled_code)};
      if (!is_new) fate_.lifespan = first_repeating(fate_.history, fate_.period);
      if (!is_new && !ensemble_.rule.fills_void()) list_objects(separator);
      fates.push_back(std::move(fate_));
      strip_.reset();
    }
    return static_cast<std::uint64_t>((cells_.area() / (tile_side * tile_side) + 8) * depth_ / 8) +
           1;
  }

 private:
  void run_time_block() {
    const auto [top, bottom] = cells_.y;
    if (wraps_) {
      std::ranges::copy(strip_->stored_rows({top, top + depth_}),
                        strip_->stored_rows({bottom, bottom + depth_}).begin());
      std::ranges::copy(strip_->stored_rows({bottom - depth_, bottom}),
                        strip_->stored_rows({top - depth_, top}).begin());
    }
    const int jobs = strip_->plan(depth_, {cells_.y}, Counted().set() >> (max_depth - depth_));
    for (int job = 0; job < jobs; ++job) strip_->compute(job, 0);
    const Populations populations = strip_->finish();
    for (int done = 0; done < depth_; ++done)
      fate_.history.push_back(static_cast<std::uint32_t>(populations[done]));
  }

  /// With their images around a torus.
  [[nodiscard]] Shape unrolled_cells() const {
    const Box box = cells_.grown(wraps_ ? seam_margin : 0);
    const Coord width = cells_.x.size();
    Shape shape;
    std::vector<std::uint8_t> scratch;
    for (Coord y = box.y.begin; y < box.y.end; ++y) {
      const Coord laps = divide_down(y - cells_.y.begin, cells_.y.size());
      const RowPiece row = strip_->row(y - laps * cells_.y.size(), scratch);
      for (Coord shift = divide_down(box.x.begin - cells_.x.begin, width) * width;
           cells_.x.begin + shift < box.x.end; shift += width) {
        row.for_each_run([&](Range run) {
          const Range copy = run.shifted(shift).within(box.x);
          for (Coord x = copy.begin; x < copy.end; ++x)
            shape.push_back({static_cast<std::int32_t>(y), static_cast<std::int32_t>(x)});
        });
      }
    }
    return shape;
  }

  void list_objects(Separator& separator) {
    bool has_any = false;
    for (const Cluster& cluster :
         separator.separate(unrolled_cells(), longest_period_on_a_board, true)) {
      const Cell first = cluster.corner + cluster.cells->front();
      if (!cells_.x.contains(first.x) || !cells_.y.contains(first.y)) continue;
      has_any = true;
      if (cluster.is_periodic) {
        std::ranges::copy(cluster.behaviour->objects, std::back_inserter(fate_.objects));
      } else {
        fate_.objects.emplace_back(bound_code);
      }
    }
    // What runs all the way round has no first cell.
    if (!has_any && fate_.history.back() > 0) fate_.objects.emplace_back(bound_code);
  }

  const Ensemble& ensemble_;
  Isa isa_;
  Box cells_;
  bool wraps_;
  int depth_;
  std::unique_ptr<Strip> strip_;
  Fate fate_;
  std::unordered_map<std::uint64_t, std::size_t> seen_;  ///< The generation of each board's hash.
};

}  // namespace

std::unique_ptr<Incubator> make_board_incubator(const Ensemble& ensemble, Isa isa) {
  return std::make_unique<BoardIncubator>(ensemble, isa);
}

}  // namespace tessarun::life::census
