#include "common/life/strip.hpp"
#include "common/system/contract.hpp"

namespace tessarun::life {
namespace {

class ReferenceStrip final : public Strip {
 public:
  explicit ReferenceStrip(const StripSpec& spec)
      : spec_(spec),
        width_(spec.box.x.size()),
        cells_((spec.box.y.size() + 2) * width_),
        next_(cells_.size()) {}

  void add(const RowPiece& piece) override {
    piece.for_each_run([&](Range run) {
      std::fill_n(&cells_[start_of(piece.y) + run.begin - spec_.box.x.begin], run.size(), 1);
    });
  }

  [[nodiscard]] RowPiece row(Coord y, std::vector<std::uint8_t>& scratch) const override {
    scratch.assign(divide_up(width_, 8), 0);
    for (Coord x = 0; x < width_; ++x) {
      scratch[x / 8] |= static_cast<std::uint8_t>(cells_[start_of(y) + x] << (x % 8));
    }
    return {spec_.box.x.begin, y, scratch};
  }

  [[nodiscard]] Box live_box() const override {
    Box live;
    for (Coord y = spec_.box.y.begin; y < spec_.box.y.end; ++y) {
      const Range columns = nonzero_bytes(std::span(cells_).subspan(start_of(y), width_));
      live.include({columns.shifted(spec_.box.x.begin), {y, y + 1}});
    }
    return live;
  }

  [[nodiscard]] std::span<std::uint8_t> stored_rows(Range rows) override {
    return std::span(cells_).subspan(start_of(rows.begin), rows.size() * width_);
  }

  int plan(int /*generations*/, const std::vector<Range>& rows, Counted counted) override {
    is_counted_ = counted[0];
    jobs_.clear();
    for (const Range range : rows) {
      const Coord parts = std::min<Coord>(spec_.threads, range.size());
      for (Coord part = 0; part < parts; ++part) jobs_.push_back(range.part(part, parts));
    }
    return static_cast<int>(jobs_.size());
  }

  void compute(int job, int /*thread*/) override {
    for (Coord y = jobs_[job].begin; y < jobs_[job].end; ++y) compute_row(y);
  }

  Populations finish() override {
    cells_.swap(next_);
    std::swap(spec_.rules[0], spec_.rules[1]);
    return {is_counted_
                ? static_cast<std::uint64_t>(std::ranges::count(stored_rows(spec_.box.y), 1))
                : 0};
  }

 private:
  [[nodiscard]] Coord start_of(Coord y) const { return (y - spec_.box.y.begin + 1) * width_; }

  void compute_row(Coord y) {
    const Coord width = width_;
    const Rule rule = spec_.rules[0];
    const bool wraps = spec_.grid.x.edge == Edge::wrap;
    const std::uint8_t* const row = &cells_[start_of(y)];
    std::uint8_t* const next = &next_[start_of(y)];
    const auto column = [=](Coord x) {
      if (x < 0 || x >= width) {
        if (!wraps) return 0;
        x = (x + width) % width;
      }
      return 64 * row[x - width] + 8 * row[x] + row[x + width];
    };

    std::copy_n(row, width, next);
    if (!spec_.grid.y.changeable().contains(y)) return;
    const Range columns = spec_.grid.x.changeable().shifted(-spec_.box.x.begin).within({0, width});
    for (Coord x = columns.begin; x < columns.end; ++x) {
      next[x] = rule.next_state(4 * column(x - 1) + 2 * column(x) + column(x + 1)) ? 1 : 0;
    }
  }

  StripSpec spec_;
  Coord width_;
  std::vector<std::uint8_t> cells_;
  std::vector<std::uint8_t> next_;
  std::vector<Range> jobs_;
  bool is_counted_ = false;
};

}  // namespace

std::unique_ptr<Strip> make_reference_strip(const StripSpec& spec) {
  TESSARUN_EXPECTS(spec.depth == 1 && !spec.has_side_halos);
  return std::make_unique<ReferenceStrip>(spec);
}

}  // namespace tessarun::life
