// Between `dense` and `tiles`, the share of the board that still changes decides. Whether HashLife
// wins cannot be told without running it, and it may start slowly and then win by any factor. So it
// gets turns of doubling length, and keeps the board for as long as it is ahead of the tiles' pace.
// What those turns lose is held to a share of the time that the run is expected to take.

#include "master/life/pilot.hpp"

#include <bit>

#include "common/life/seams.hpp"
#include "common/system/clock.hpp"

namespace tessarun::master {
namespace {

using life::Box;
using life::EngineKind;

constexpr double patch_cells = 32 * 32;
constexpr double tile_cells = life::tile_side * life::tile_side;
// Tiles are faster below some share of awake ones that lies between these.
constexpr double share_for_tiles = 0.15;
constexpr double share_for_dense = 0.3;
/// Nobody notices this, and a pattern that grows fast would soon be too large to move.
constexpr double first_trial_seconds = 0.005;
// Roughly, on one core.
constexpr double seconds_to_move_a_patch = 3e-6;
constexpr double awake_patches_a_second = 3e7;

/// On a smaller one that wraps, laying the seams would take longer than computing all of it.
bool is_small(const life::Grid& grid) {
  return !grid.can_grow() &&
         grid.cells().area() <= (grid.edge() == life::Edge::wrap ? 1 << 20 : 1 << 14);
}

}  // namespace

LifePilot::LifePilot(LifeBoard& board, Brief brief)
    : board_(board), brief_(std::move(brief)), next_review_(board.generation() + 64) {}

EngineKind LifePilot::first_engine(const life::Setup& setup, const Box& live, double patches,
                                   bool is_macrocell) {
  const Box frame = setup.grid.whole_or(live);
  const bool is_full = frame.area() >= 1 << 16 && patches * patch_cells >= frame.area() / 16;
  const bool is_dense = is_small(setup.grid) || (is_full && !is_macrocell);
  if (is_dense && !setup.grid.is_twisted() &&
      setup.has_memory_for(EngineKind::dense, live, patches))
    return EngineKind::dense;
  if (is_macrocell && !is_small(setup.grid)) return EngineKind::hash;
  // Where neither fits, the dense engine needs less for a full board, and the refusal says so.
  const bool is_leaner = setup.bytes_for(EngineKind::dense, live, patches) <
                         setup.bytes_for(EngineKind::tiles, live, patches);
  return is_leaner && !setup.has_memory_for(EngineKind::tiles, live, patches) ? EngineKind::dense
                                                                              : EngineKind::tiles;
}

double LifePilot::generations_left() const {
  return static_cast<double>(brief_.last_generation - board_.generation());
}

std::uint64_t LifePilot::begin_leg() {
  const std::uint64_t now = board_.generation();
  if (is_turn_over() || (!board_.is_hashed() && now >= next_review_)) {
    if (board_.engine() == EngineKind::dense) {
      review_dense();
    } else {
      board_.is_hashed() ? review_hash() : review_tiles();
    }
    // Round numbers keep HashLife's turns in phase, so that each can use what the last has learnt.
    const std::uint64_t stride = std::max<std::uint64_t>(
        64, std::bit_floor(static_cast<std::uint64_t>(turn_.generations / 2)));
    next_review_ = windows_.empty() ? (now | (stride - 1)) + 1 : now + life::tile_generations;
    if (windows_.empty()) recent_ = {};
  }
  leg_start_ = board_.world().now();
  leg_generation_ = now;
  return board_.is_hashed() ? UINT64_MAX : next_review_ - now;
}

bool LifePilot::is_turn_over() const {
  return board_.is_hashed() &&
         turn_.seconds + (leg_start_ ? board_.world().now() - *leg_start_ : 0) > hash_turn_seconds_;
}

void LifePilot::end_leg() {
  const double seconds = board_.world().now() - leg_start_.value();
  leg_start_.reset();
  for (Effort* effort : {&turn_, &recent_}) {
    effort->seconds += seconds;
    effort->generations += static_cast<double>(board_.generation() - leg_generation_);
  }
  if (!board_.is_hashed()) seconds_without_hash_ += seconds;
}

bool LifePilot::change_to(EngineKind kind, double patches) {
  if (is_ruled_out_[static_cast<int>(kind)]) return false;
  const Box live = kind == EngineKind::hash ? Box{} : board_.summary().live;
  if (!board_.setup().has_memory_for(kind, live, 1.25 * patches)) return false;
  board_.change_to(kind, live);
  turn_ = {};
  recent_ = {};
  windows_.clear();
  next_review_ = board_.generation() + 64;
  if (brief_.on_change) brief_.on_change();
  return true;
}

// Windows like a tile's are compared with themselves one step of the tiles later.
void LifePilot::review_dense() {
  constexpr int window_count = 400;
  const life::Setup& setup = board_.setup();
  if (is_small(setup.grid) || turn_.generations < 128) return;
  if (windows_.empty()) {
    // Moving the cells takes about as long as this many generations.
    if (generations_left() < 1024) return;
    watched_ = setup.grid.whole_or(board_.summary().live);
    KeyedRandom random(board_.generation());
    const auto somewhere = [&](life::Range range) {
      return life::Range{0, 32}.shifted(
          range.begin +
          static_cast<life::Coord>(random.unit() * static_cast<double>(range.size())) - 16);
    };
    for (int window = 0; window < window_count; ++window)
      windows_.push_back({somewhere(watched_.x), somewhere(watched_.y)});
    digests_ = board_.digests_of(windows_);
    return;
  }
  const std::vector<std::uint64_t> later = board_.digests_of(std::exchange(windows_, {}));
  const std::uint64_t empty = board_.digests_of({Box{}}).front();
  double changed = 0;
  double filled = 0;
  for (int window = 0; window < window_count; ++window) {
    changed += later[window] != digests_[window] ? 1.0 / window_count : 0;
    filled += later[window] != empty ? 1.0 / window_count : 0;
  }
  if (changed < share_for_tiles)
    change_to(EngineKind::tiles, (filled + 0.02) * watched_.area() / patch_cells);
}

void LifePilot::review_tiles() {
  const life::Setup& setup = board_.setup();
  const double seconds_left = generations_left() / recent_.rate();
  double tiles = 1;
  double awake = 0;
  for (const worker::Engine::Figures& rank : board_.figures()) {
    tiles += rank.tiles;
    awake += rank.awake_tiles;
  }
  const double patches = tiles * tile_cells / patch_cells;
  const double move_seconds = patches * seconds_to_move_a_patch + 2e-4;
  const double grace = brief_.is_random ? 0 : first_trial_seconds;
  if (grace + seconds_left < 4 * move_seconds) return;
  if (awake > share_for_dense * tiles && awake > 256 && !setup.grid.is_twisted()) {
    const double area = setup.frame_around(board_.summary().live).area();
    if (awake * tile_cells > share_for_dense * area && change_to(EngineKind::dense, patches))
      return;
  }

  const double allowance =
      grace + (brief_.is_random ? 0.03 : 0.3) * (seconds_without_hash_ + seconds_left) -
      seconds_lost_to_hash_;
  const double trial = std::min(allowance, grace + (brief_.is_random ? 0.25 : 2) * turn_.seconds);
  if (trial < std::max(4 * move_seconds, 2 * last_trial_seconds_)) return;
  // HashLife gains nothing on cells that touch an edge.
  if (setup.grid.edge() != life::Edge::open && clearance(setup.grid, board_.summary().live) < 1024)
    return;
  const double rate = recent_.rate();
  if (!change_to(EngineKind::hash, patches)) return;
  hash_turn_seconds_ = last_trial_seconds_ = trial;
  seconds_lost_to_hash_ += move_seconds;
  tile_rate_ = rate;
  patches_at_that_rate_ = board_.hashed().leaves();
}

void LifePilot::review_hash() {
  const double patches = std::max(1.0, board_.hashed().leaves());
  const double tile_rate = tile_rate_ ? *tile_rate_ * std::min(1.0, patches_at_that_rate_ / patches)
                                      : awake_patches_a_second / patches;
  // The step under way, which may be as long as all before it, is not yet counted.
  const bool is_behind = 1.5 * turn_.rate() < tile_rate;
  const double lost = turn_.seconds - turn_.generations / tile_rate;
  hash_turn_seconds_ = 1.5 * turn_.seconds;
  if (is_behind && patches * seconds_to_move_a_patch < turn_.seconds &&
      change_to(EngineKind::tiles, patches))
    seconds_lost_to_hash_ += lost;
}

bool LifePilot::find_room() {
  is_ruled_out_[static_cast<int>(board_.engine())] = true;
  const life::CellSummary cells = board_.summary();
  double patches =
      std::min(static_cast<double>(cells.population), cells.live.grown(32).area() / patch_cells);
  if (board_.is_hashed()) patches = board_.hashed().leaves();
  hash_turn_seconds_ = never;
  return change_to(EngineKind::tiles, patches) || change_to(EngineKind::dense, patches) ||
         change_to(EngineKind::hash, patches);
}

}  // namespace tessarun::master
