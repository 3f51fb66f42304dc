// A strip at a bit a cell, which skips empty space. Life spreads by at most one cell a generation,
// so a time block need only compute the live region grown by its depth. That region is joined into
// rectangles, which sheet_plan.hpp packs into sheets for the threads.
//
// Invariant: outside a buffer's SlabMap, the strip's own cells are dead.

#include <array>
#include <cstring>
#include <deque>
#include <utility>
#include <vector>

#include "common/life/strip.hpp"
#include "common/life/tuned/sheet_runner.hpp"
#include "common/system/contract.hpp"

namespace tessarun::life {
namespace {

using namespace tuned;

/// A region of a strip, kept roughly: one range of bytes for each slab of rows.
class SlabMap {
 public:
  explicit SlabMap(Coord height) : height_(height), bytes_(divide_up(height, slab_rows)) {}

  [[nodiscard]] Coord slabs() const { return std::ssize(bytes_); }
  [[nodiscard]] Box slab(Coord index) const {
    return {bytes_[index], {index * slab_rows, std::min((index + 1) * slab_rows, height_)}};
  }
  /// The indices of the slabs that these rows touch.
  [[nodiscard]] Range slabs_of(Range rows) const {
    const Range inside = rows.within({0, height_});
    return inside.empty() ? Range{}
                          : Range{inside.begin / slab_rows, divide_up(inside.end, slab_rows)};
  }

  void include(const Box& box) {
    const Range touched = slabs_of(box.y);
    for (Coord index = touched.begin; index < touched.end; ++index) bytes_[index].include(box.x);
  }
  void clear() { std::ranges::fill(bytes_, Range{}); }

 private:
  Coord height_;
  std::vector<Range> bytes_;
};

BitRows::Sides sides_of(const StripSpec& spec) {
  if (spec.has_side_halos) return BitRows::Sides::halos;
  return spec.grid.x.edge == Edge::wrap ? BitRows::Sides::wrapped : BitRows::Sides::dead;
}

class TunedStrip final : public Strip {
 public:
  TunedStrip(const StripSpec& spec, Isa isa)
      : spec_(spec),
        kernel_(sheet_kernel(isa, spec.rules)),
        whole_{{0, divide_up(spec.box.x.size(), 8)}, {0, spec.box.y.size()}},
        now_(std::make_unique<Buffer>(spec)),
        next_(std::make_unique<Buffer>(spec)),
        may_change_(whole_.y.size()) {
    const Box changeable = spec.grid.changeable().shifted(-spec.box.x.begin, -spec.box.y.begin);
    for (int thread = 0; thread < spec.threads; ++thread)
      runners_.emplace_back(kernel_, changeable, Box{{0, spec.box.x.size()}, whole_.y});
  }

  void add(const RowPiece& piece) override {
    const Coord y = piece.y - spec_.box.y.begin;
    const Coord first = (piece.x - spec_.box.x.begin) / 8;
    std::uint8_t* const cells = now_->cells.row(y) + first;
    std::transform(
        piece.bytes.begin(), piece.bytes.end(), cells, cells,
        [](std::uint8_t one, std::uint8_t other) -> std::uint8_t { return one | other; });
    // Maps the other buffer's pages now, as part of setting up.
    std::memset(next_->cells.row(y) + first, 0, piece.bytes.size());
    now_->live.include({{first, first + std::ssize(piece.bytes)}, {y, y + 1}});
  }

  [[nodiscard]] RowPiece row(Coord y, std::vector<std::uint8_t>& /*scratch*/) const override {
    const Coord row = y - spec_.box.y.begin;
    Range bytes = now_->live.slab(row / slab_rows).x;
    bytes.begin -= bytes.begin % 8;
    return {spec_.box.x.begin + 8 * bytes.begin,
            y,
            {now_->cells.row(row) + bytes.begin, static_cast<std::size_t>(bytes.size())}};
  }

  [[nodiscard]] Box live_box() const override {
    Box live;
    for (Coord index = 0; index < now_->live.slabs(); ++index) live.include(now_->live.slab(index));
    return Box{{8 * live.x.begin, 8 * live.x.end}, live.y}.shifted(spec_.box.x.begin,
                                                                   spec_.box.y.begin);
  }

  [[nodiscard]] std::span<std::uint8_t> stored_rows(Range rows) override {
    return {now_->cells.row(rows.begin - spec_.box.y.begin),
            static_cast<std::size_t>(rows.size() * whole_.x.size())};
  }

  void read_edge(Side side, Range rows, std::span<std::uint64_t> words) const override {
    for (Coord y = rows.begin - spec_.box.y.begin; std::uint64_t & word : words)
      word = side == Side::left ? now_->cells.first_cells(y++) : now_->cells.last_cells(y++);
  }

  [[nodiscard]] std::span<std::uint64_t> side_halo(Side side, Range rows) override {
    return {now_->cells.side_halo(side, rows.begin - spec_.box.y.begin),
            static_cast<std::size_t>(rows.size())};
  }

  int plan(int generations, const std::vector<Range>& rows, Counted counted) override {
    counted_ = counted;
    TESSARUN_EXPECTS(generations <= spec_.depth);
    SheetJob job{
        .generations = generations, .sheet_bytes = kernel_.sheet_bytes(), .threads = spec_.threads};
    may_change_.clear();
    for (const Range range : rows) {
      const Range own = range.shifted(-spec_.box.y.begin);
      mark_what_may_change(own, generations);
      add_areas(own, job);
      erase_leftovers(own);
      skipped_updates_ += generations * Box{spec_.box.x, own}.area();
    }
    for (const Box& area : job.areas) {
      const Range cells = Range{8 * area.x.begin, 8 * area.x.end}.within({0, spec_.box.x.size()});
      skipped_updates_ -= generations * Box{cells, area.y}.area();
    }
    // On a dense board the same one or two jobs recur.
    if (plans_[0].job != job) std::swap(plans_[0], plans_[1]);
    if (plans_[0].job != job) plans_[0] = {job, plan_sheets(job)};
    return static_cast<int>(plans_[0].sheets.size());
  }

  void compute(int job, int thread) override {
    runners_[thread].run(plans_[0].sheets[job], parity_, plans_[0].job.generations, counted_,
                         now_->cells, next_->cells);
  }

  Populations finish() override {
    next_->live.clear();
    const Populations populations = collect();
    std::swap(now_, next_);
    parity_ = (parity_ + plans_[0].job.generations) % 2;
    return populations;
  }

  void abandon() override { collect(); }

  [[nodiscard]] double skipped_updates() const override { return skipped_updates_; }

 private:
  struct Buffer {
    explicit Buffer(const StripSpec& spec)
        : cells(spec.box.x.size(), spec.box.y.size(), spec.depth, sides_of(spec)),
          live(spec.box.y.size()) {}

    BitRows cells;
    SlabMap live;  ///< Outside it, the strip's own cells are dead.
  };

  struct Plan {
    SheetJob job;
    std::vector<Sheet> sheets;
  };

  /// Notes where the threads have written live cells, and takes their counts.
  Populations collect() {
    Populations total{};
    for (SheetRunner& runner : runners_) {
      for (const Box& box : runner.live_boxes()) next_->live.include(box);
      runner.live_boxes().clear();
      if (counted_.any())
        std::ranges::transform(total, std::exchange(runner.populations(), {}), total.begin(),
                               std::plus{});
    }
    return total;
  }

  void mark_what_may_change(Range rows, int generations) {
    if (spec_.rules[0].fills_void()) return may_change_.include({whole_.x, rows});
    const auto spread = [&](const Box& live) {
      if (live.empty()) return;
      const Range bytes = live.x.grown(margin_bytes(generations));
      const bool wraps_around = sides_of(spec_) == BitRows::Sides::wrapped &&
                                !Range{0, spec_.box.x.size() / 8}.contains(bytes);
      may_change_.include({wraps_around ? whole_.x : bytes.within(whole_.x),
                           live.y.grown(generations).within(rows)});
    };
    const Range reach = rows.grown(generations);
    const Range slabs = now_->live.slabs_of(reach);
    for (Coord index = slabs.begin; index < slabs.end; ++index) spread(now_->live.slab(index));
    spread(scan({reach.begin, 0}));
    spread(scan({whole_.y.end, reach.end}));
    for (Coord y = reach.begin; spec_.has_side_halos && y < reach.end; y += slab_rows) {
      const Range slab = Range{y, y + slab_rows}.within(reach);
      const auto has_life = [&](Side side) {
        return std::ranges::any_of(std::span(now_->cells.side_halo(side, y), slab.size()),
                                   std::identity{});
      };
      if (has_life(Side::left)) spread({{-1, 0}, slab});
      if (has_life(Side::right)) spread({{whole_.x.end - 1, whole_.x.end + 1}, slab});
    }
  }

  [[nodiscard]] Box scan(Range rows) const {
    Box live;
    for (Coord y = rows.begin; y < rows.end; ++y) {
      live.include({nonzero_bytes({now_->cells.row(y), now_->cells.row(y + 1)}), {y, y + 1}});
    }
    return live;
  }

  /// Joins the marked slabs into rectangles, wherever one rectangle costs less than two.
  void add_areas(Range rows, SheetJob& job) {
    const auto cost = [&job](const Box& box) {
      return (box.x.size() + 2 * margin_bytes(job.generations)) * (box.y.size() + job.generations);
    };
    const Range slabs = may_change_.slabs_of(rows);
    for (Coord index = slabs.begin; index < slabs.end; ++index) {
      const Box slab = may_change_.slab(index);
      if (slab.empty()) continue;
      if (!job.areas.empty() && job.areas.back().y.end == slab.y.begin) {
        Box joined = job.areas.back();
        joined.include(slab);
        if (cost(joined) <= cost(job.areas.back()) + cost(slab)) {
          job.areas.back() = joined;
          continue;
        }
      }
      job.areas.push_back(slab);
    }
  }

  /// The other buffer still holds an older generation, in places that will not all be written.
  void erase_leftovers(Range rows) {
    const Range slabs = may_change_.slabs_of(rows);
    for (Coord index = slabs.begin; index < slabs.end; ++index) {
      const Box old = next_->live.slab(index);
      if (may_change_.slab(index).contains(old)) continue;
      for (Coord y = old.y.begin; y < old.y.end; ++y) {
        std::memset(next_->cells.row(y) + old.x.begin, 0, old.x.size());
      }
    }
  }

  StripSpec spec_;
  SheetKernel kernel_;
  Box whole_;
  std::unique_ptr<Buffer> now_;
  std::unique_ptr<Buffer> next_;
  SlabMap may_change_;
  std::array<Plan, 2> plans_;  ///< The current one, and the one before.
  std::deque<SheetRunner> runners_;
  Counted counted_;
  int parity_ = 0;
  double skipped_updates_ = 0;
};

}  // namespace

std::unique_ptr<Strip> make_tuned_strip(const StripSpec& spec, Isa isa) {
  TESSARUN_EXPECTS(1 <= spec.depth && spec.depth <= max_depth);
  return std::make_unique<TunedStrip>(spec, isa);
}

int best_depth(const StripSpec& spec, Isa isa, bool has_remote_halos) {
  // In the units of estimated_time(): what a time block costs besides its sheets.
  const double block_cost = has_remote_halos ? 2000 : 200;
  const Box whole{{0, divide_up(spec.box.x.size(), 8)}, {0, spec.box.y.size()}};
  const auto time_per_generation = [&](int depth) {
    // In whole rows, those next to a remote halo are computed apart, with margins of their own.
    const Box padded{whole.x, whole.y.grown(has_remote_halos && !spec.has_side_halos ? depth : 0)};
    const SheetJob job{.areas = {padded},
                       .generations = depth,
                       .sheet_bytes = sheet_kernel(isa, {}).sheet_bytes(),
                       .threads = spec.threads};
    return (estimated_time(job) + block_cost) / depth;
  };
  int best = spec.depth;
  double best_time = time_per_generation(best);
  for (int depth = 8; depth < spec.depth; depth += 8) {
    if (const double time = time_per_generation(depth); time < best_time) {
      best = depth;
      best_time = time;
    }
  }
  return best;
}

}  // namespace tessarun::life
