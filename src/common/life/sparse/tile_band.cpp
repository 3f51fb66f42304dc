// A step takes every tile that is awake through four generations. A tile is awake if its window
// differs from what it was a step before, since otherwise it would come out as it already is. So
// empty space, still lifes, and periods of 2 and 4 cost nothing. A tile is made when a change
// reaches its window, and empty ones are dropped whenever the number of tiles has grown by half.
//
// Invariant: a tile that is missing or asleep is the same four generations later.

#include "common/life/sparse/tile_band.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tessarun::life {
namespace {

constexpr std::size_t first_capacity = 256;
constexpr std::size_t tiles_per_commit = 64;
/// Across and down, by Direction.
constexpr std::array<std::array<int, 2>, directions> offsets{
    {{0, -1}, {0, 1}, {-1, 0}, {1, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
constexpr std::array<Direction, directions> opposites{
    south, north, east, west, south_east, south_west, north_east, north_west};

}  // namespace

TileBand::TileBand(const Grid& grid, Isa isa, Range tile_rows, std::size_t plots)
    : changeable_(grid.changeable()),
      left_(grid.left()),
      kernel_(sparse_kernel(isa)),
      tiles_(first_capacity),
      awake_(first_capacity + tile_overrun),
      results_(first_capacity + tile_overrun),
      populations_(plots) {
  move_to(tile_rows);
}

Range TileBand::rows() const { return {tile_rows_.begin * tile_side, tile_rows_.end * tile_side}; }

void TileBand::move_to(Range tile_rows) {
  for (TileId id = 1; id < places_.size(); ++id) {
    if (states_[id] == ghost || !tile_rows.contains(places_[id].row)) tiles_[id].rows = {};
    states_[id] = asleep;
    counts_[id] = {};
  }
  awake_count_ = 0;
  std::ranges::fill(populations_, Totals{});
  at_border_ = {};
  news_ = {};
  touched_.clear();
  is_touched_.clear();
  tile_rows_ = tile_rows;
  has_neighbours_ = !rows().contains(whole_plane.y);
  reap();
  wake_all();
}

TileId& TileBand::slot_of(Place place) {
  const std::uint64_t hash = (place.row * 0xc2b2ae3d27d4eb4fU + place.column) * 0x9e3779b97f4a7c15U;
  std::size_t at = std::rotl(hash, std::countr_zero(slots_.size())) & (slots_.size() - 1);
  while (slots_[at] != 0 && places_[slots_[at]] != place) at = (at + 1) & (slots_.size() - 1);
  return slots_[at];
}

void TileBand::index_tiles() {
  slots_.assign(std::bit_ceil(4 * places_.size()), 0);
  for (TileId id = 1; id < places_.size(); ++id) slot_of(places_[id]) = id;
}

TileId TileBand::tile_at(Place place) {
  TileId& slot = slot_of(place);
  if (slot != 0) return slot;
  if (places_.size() == UINT32_MAX) throw std::bad_alloc();
  const TileId id = slot = static_cast<TileId>(places_.size());
  places_.push_back(place);
  states_.push_back(tile_rows_.contains(place.row) ? asleep : ghost);
  gaps_.push_back(0xff);
  counts_.emplace_back();
  if (id == tiles_.size()) {
    tiles_.resize(2 * tiles_.size());
    awake_.resize(tiles_.size() + tile_overrun);
  }
  tiles_[id] = {};
  for (int direction = 0; direction < directions; ++direction) {
    const auto [across, down] = offsets[direction];
    const TileId other = tiles_[id].neighbour(direction) =
        slot_of({place.row + down, place.column + across});
    if (other == 0) continue;
    tiles_[other].neighbour(opposites[direction]) = id;
    if (states_[other] != ghost) gaps_[id] &= static_cast<std::uint8_t>(~(1U << direction));
    if (states_[id] != ghost)
      gaps_[other] &= static_cast<std::uint8_t>(~(1U << opposites[direction]));
  }
  if (2 * places_.size() > slots_.size()) index_tiles();
  return id;
}

Stamp TileBand::stamp_of(TileId id) const {
  return {left_ + tile_side * places_[id].column - tile_generations, tile_side * places_[id].row,
          tiles_[id].rows};
}

void TileBand::add(const RowPiece& piece) {
  const Coord row = divide_down(piece.y, tile_side);
  const Coord end = piece.x + 8 * std::ssize(piece.bytes);
  TileId id = 0;
  for (Coord column = divide_down(piece.x - left_, tile_side); left_ + column * tile_side < end;
       ++column) {
    const std::uint32_t cells =
        cells_from(piece, left_ + column * tile_side) << tile_generations & tile_columns;
    id = tiles_[id].sides[east];
    if (cells == 0) continue;
    if (id == 0) id = tile_at({row, column});
    tiles_[id].rows[piece.y - row * tile_side] |= cells;
    touch(id);
  }
}

void TileBand::clip(const Box& box) {
  for (auto id = static_cast<TileId>(size()); id > 0; --id) {
    const Box inside = box.shifted(-stamp_of(id).x, -stamp_of(id).y);
    if (states_[id] == ghost || inside.contains({{0, 32}, {0, tile_side}})) continue;
    const Changes changes = borders_of(id);
    const auto before = tiles_[id].rows;
    for (int row = 0; row < tile_side; ++row)
      tiles_[id].rows[row] &= inside.y.contains(row) ? mask_of(inside.x) : 0;
    if (tiles_[id].rows != before) spread(id, changes);
  }
}

void TileBand::for_each_stamp(const Box& box, const StampSink& visit) {
  const auto place_of = [this](TileId id) { return places_[id]; };
  if (const auto sorted = std::ssize(order_); order_.size() < size()) {
    order_.resize(size());
    std::iota(order_.begin() + sorted, order_.end(), static_cast<TileId>(sorted + 1));
    std::ranges::sort(order_.begin() + sorted, order_.end(), {}, place_of);
    std::ranges::inplace_merge(order_, order_.begin() + sorted, {}, place_of);
  }
  const Range wanted = box.y.within(rows());
  const Coord first_column = divide_down(box.x.begin - left_, tile_side);
  const auto seek = [&](Coord row) {
    return std::ranges::lower_bound(order_, Place{row, first_column}, {}, place_of);
  };
  for (auto next = seek(divide_down(wanted.begin, tile_side)); next != order_.end();) {
    const Stamp stamp = stamp_of(*next);
    if (stamp.y >= wanted.end) return;
    if (places_[*next].column < first_column || stamp.x >= box.x.end) {
      next = seek(places_[*next].row + (stamp.x >= box.x.end ? 1 : 0));
    } else {
      visit(stamp);
      ++next;
    }
  }
}

void TileBand::for_each_stamp_of_plot(std::size_t plot, const StampSink& visit) const {
  for (TileId id = 1; id < places_.size(); ++id) {
    if (plot_of(id) == plot && counts_[id].back() != 0) visit(stamp_of(id));
  }
}

void TileBand::clear_plot(std::size_t plot) {
  for (TileId id = 1; id < places_.size(); ++id) {
    if (plot_of(id) != plot) continue;
    tiles_[id].rows = {};
    counts_[id] = {};
  }
  populations_[plot] = {};
}

/// What would change if it were cleared.
Changes TileBand::borders_of(TileId id) const {
  const std::span<const std::uint32_t> rows = tiles_[id].rows;
  const auto any = [](auto some) {
    return std::reduce(some.begin(), some.end(), 0U, std::bit_or{});
  };
  const std::array<std::uint32_t, 3> bands{any(rows.first(tile_generations)), any(rows),
                                           any(rows.last(tile_generations))};
  constexpr std::array<std::uint32_t, 3> columns{15U << tile_generations, tile_columns,
                                                 15U << tile_side};
  Changes changes = own_change;
  for (int direction = 0; direction < directions; ++direction) {
    const auto [across, down] = offsets[direction];
    changes |= ((bands[down + 1] & columns[across + 1]) != 0 ? 1U : 0U) << direction;
  }
  return changes;
}

void TileBand::wake(TileId id) {
  if (states_[id] != asleep) return;
  states_[id] = listed;
  awake_[awake_count_++] = id;
}

void TileBand::spread(TileId id, Changes changes) {
  for (Changes left = changes & ~own_change; left != 0; left &= left - 1) {
    const int direction = std::countr_zero(left);
    TileId other = tiles_[id].neighbour(direction);
    if (other == 0) {
      const auto [across, down] = offsets[direction];
      other = tile_at({places_[id].row + down, places_[id].column + across});
    }
    wake(other);
  }
  wake(id);
  if (!has_neighbours_) return;
  for (const Direction side : {north, south}) {
    if ((changes >> side & 1) != 0 && states_[tiles_[id].sides[side]] == ghost)
      at_border_[side].emplace_back(id, changes);
  }
}

void TileBand::touch(TileId id) {
  is_touched_.resize(places_.size());
  if (is_touched_[id]) return;
  is_touched_[id] = true;
  touched_.push_back(id);
}

void TileBand::wake_all() {
  for (TileId id = 1; id < places_.size(); ++id) {
    if (states_[id] != ghost) touch(id);
  }
}

void TileBand::publish() {
  for (const TileId id : touched_) spread(id, borders_of(id));
  touched_.clear();
  is_touched_.clear();
  for (const Direction side : {north, south}) {
    for (const auto& [id, changes] : at_border_[side]) {
      News& news = news_[side].emplace_back(News{places_[id].column, {}, changes});
      std::copy_n(tiles_[id].rows.begin() + (side == north ? 0 : tile_side - tile_generations),
                  tile_generations, news.rows.begin());
    }
    at_border_[side].clear();
  }
}

void TileBand::receive(Direction side, std::span<const News> news) {
  const Coord own_row = side == north ? tile_rows_.begin : tile_rows_.end - 1;
  const int down = offsets[side][1];
  for (const auto& [column, rows, changes] : news) {
    const TileId id = tile_at({own_row + down, column});
    std::ranges::copy(rows,
                      tiles_[id].rows.begin() + (side == north ? tile_side - tile_generations : 0));
    for (int direction = 0; direction < directions; ++direction) {
      if (offsets[direction][1] != -down || (changes >> direction & 1) == 0) continue;
      const TileId other = tiles_[id].neighbour(direction);
      wake(other != 0 ? other : tile_at({own_row, column + offsets[direction][0]}));
    }
  }
}

const WindowMask* TileBand::masks_of_awake() {
  if (changeable_ == whole_plane) return nullptr;
  masks_.resize(computed_.size());
  std::uint32_t all = ~0U;
  for (std::size_t index = 0; index < awake_count_; ++index) {
    const Stamp stamp = stamp_of(computed_[index]);
    const Box inside = changeable_.shifted(-stamp.x, tile_generations - stamp.y);
    masks_[index] = {mask_of(inside.x), mask_of(inside.y)};
    all &= masks_[index].columns & masks_[index].rows;
  }
  return all == ~0U ? nullptr : masks_.data();
}

void TileBand::step(const circuit::SweepPair& sweeps, int generations, bool counts) {
  if (size() > size_after_reaping_ * 3 / 2 + first_capacity + 64 * populations_.size()) reap();
  const std::size_t count = awake_count_;
  computed_.assign(awake_.data(), awake_.data() + count);
  computed_.resize(count + tile_overrun);
  if (results_.size() < computed_.size()) results_.resize(2 * computed_.size());
  kernel_.step_tiles({.tiles = tiles_.data(),
                      .ids = computed_.data(),
                      .count = count,
                      .masks = masks_of_awake(),
                      .results = results_.data(),
                      .sweeps = sweeps,
                      .generations = generations,
                      .counts = counts});
  awake_count_ = 0;
  for (const TileId id : std::span(computed_).first(count)) states_[id] = asleep;
  for (std::size_t first = 0; first < count; first += tiles_per_commit)
    commit(first, std::min(count, first + tiles_per_commit));
  for (std::size_t index = 0; counts && index < count; ++index) {
    TileCounts& own = counts_[computed_[index]];
    Totals& totals = populations_[plot_of(computed_[index])];
    for (int done = 0; done < tile_generations; ++done)
      totals[done] += results_[index].counts[done] - own[done];
    own = results_[index].counts;
  }
}

void TileBand::commit(std::size_t first, std::size_t end) {
  std::array<TileId, tiles_per_commit*(directions + 1)> affected;
  TileId* const last = kernel_.store_tiles(tiles_.data(), &computed_[first], &results_[first],
                                           end - first, affected.data());
  TileId* next = awake_.data() + awake_count_;
  State* const states = states_.data();
  for (const TileId id : std::span(affected.data(), last)) {
    *next = id;
    next += ~states[id] & listed;
    states[id] = static_cast<State>(states[id] | listed);
  }
  awake_count_ = next - awake_.data();
  for (std::size_t index = first; index < end; ++index) {
    if ((results_[index].changes & gaps_[computed_[index]]) != 0)
      spread(computed_[index], results_[index].changes);
  }
}

void TileBand::reap() {
  std::vector<TileId> new_ids(places_.size());
  TileId kept = 1;
  for (TileId id = 1; id < places_.size(); ++id) {
    if (states_[id] != listed && counts_[id] == TileCounts{} && tiles_[id].rows == tiles_[0].rows)
      continue;
    tiles_[kept] = tiles_[id];
    places_[kept] = places_[id];
    states_[kept] = states_[id];
    counts_[kept] = counts_[id];
    new_ids[id] = kept++;
  }
  places_.resize(kept);
  states_.resize(kept);
  gaps_.resize(kept);
  counts_.resize(kept);
  for (TileId id = 1; id < kept; ++id) {
    gaps_[id] = 0;
    for (int direction = 0; direction < directions; ++direction) {
      const TileId other = tiles_[id].neighbour(direction) =
          new_ids[tiles_[id].neighbour(direction)];
      if (other == 0 || states_[other] == ghost)
        gaps_[id] |= static_cast<std::uint8_t>(1U << direction);
    }
  }
  for (TileId& id : std::span(awake_.data(), awake_count_)) id = new_ids[id];
  order_.clear();
  index_tiles();
  size_after_reaping_ = size();
}

double TileBand::bytes() const {
  return bytes_per_tile * static_cast<double>(size()) +
         static_cast<double>(sizeof(TileResult) * awake());
}

void TileBand::for_each_tile(const std::function<void(Coord, bool)>& visit) const {
  for (TileId id = 1; id < places_.size(); ++id) {
    if (states_[id] != ghost) visit(places_[id].row, states_[id] == listed);
  }
}

}  // namespace tessarun::life
