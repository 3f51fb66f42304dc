#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "common/system/signals.hpp"
#include "common/text/errors.hpp"

#include "master/life/commands.hpp"
#include "master/life/report.hpp"
#include "master/life/terminal.hpp"

namespace tessarun::master {
namespace {

using life::Coord;

constexpr std::string_view key_help =
    "space pause  n step  +/- speed  arrows pan  i/o zoom  f fit  q quit";
constexpr double frames_per_second = 32;
constexpr double slowest_speed = 1;
constexpr double fastest_speed = 0x1p50;
constexpr int closest_zoom = -3;
constexpr int widest_zoom = 50;
constexpr std::uint8_t beyond_the_board = 24;

/// The part of the plane that the screen shows.
class Camera {
 public:
  void fit(const life::Box& box) {
    const auto [width_px, height_px] = Terminal::size_px();
    x_ = box.x.begin + box.x.size() / 2;
    y_ = box.y.begin + box.y.size() / 2;
    zoom_ = 0;
    while (zoom_ < widest_zoom &&
           (box.x.size() > width_px * shrink() || box.y.size() > height_px * shrink()))
      ++zoom_;
  }

  void zoom_out(int steps) { zoom_ = std::clamp(zoom_ + steps, closest_zoom, widest_zoom); }

  void pan(int right, int down) {
    const Coord step = 8 * shrink() / magnify();
    x_ = std::clamp(x_ + right * step, -2 * life::farthest_coord, 2 * life::farthest_coord);
    y_ = std::clamp(y_ + down * step, -2 * life::farthest_coord, 2 * life::farthest_coord);
  }

  [[nodiscard]] std::string scale() const { return fmt::format("{}:{}", magnify(), shrink()); }

  [[nodiscard]] image::GreyImage look(LifeBoard& board, const life::Grid& grid) const {
    const auto [width_px, height_px] = Terminal::size_px();
    life::View view{0, 0, shrink(), life::divide_up(width_px, magnify()),
                    life::divide_up(height_px, magnify())};
    view.left = x_ - view.width_px / 2 * shrink();
    view.top = y_ - view.height_px / 2 * shrink();
    view = view.aligned();
    const image::GreyImage cells = board.picture(view);

    image::GreyImage screen{width_px, height_px, {}};
    const auto is_on = [this](const life::Axis& axis, Coord start, Coord pixel) {
      return !life::Range{0, shrink()}
                  .shifted(start + pixel * shrink())
                  .within(axis.cells())
                  .empty();
    };
    for (Coord y = 0; y < height_px; ++y) {
      for (Coord x = 0; x < width_px; ++x) {
        const Coord column = x / magnify();
        const Coord row = y / magnify();
        const bool is_on_board = is_on(grid.x, view.left, column) && is_on(grid.y, view.top, row);
        screen.pixels.push_back(is_on_board ? cells.pixels[row * cells.width + column]
                                            : beyond_the_board);
      }
    }
    return screen;
  }

 private:
  [[nodiscard]] Coord shrink() const { return Coord{1} << std::max(zoom_, 0); }
  [[nodiscard]] Coord magnify() const { return Coord{1} << std::max(-zoom_, 0); }

  Coord x_ = 0;
  Coord y_ = 0;
  int zoom_ = 0;
};

class LifePlayer final : public Driver {
 public:
  Options declare() override {
    return start_.declare() +
           Options{integer_option("--generations", pause_at_, 0, life::last_generation,
                                  "Pause after this many steps; 0 starts paused")};
  }

  [[nodiscard]] MasterRole master_role() const override { return MasterRole::peer; }

  void prepare(const Job& job) override {
    start_.prepare(job);
    plan_ = start_.plan();
    if (!Terminal::is_available()) {
      throw InputError(
          "life play needs a terminal, and so cannot run under mpirun; life run --gif FILE "
          "animates a job");
    }
  }

  Outcome run(const Job& job) override {
    LifeBoard board(job.context, start_.setup(), plan_);
    start_.fill(board);
    LifeCourse course(board, start_.brief(life::last_generation));
    Outcome outcome;
    play(job, board, course, outcome);
    report_life(job, start_, board, course, outcome);
    return outcome;
  }

 private:
  void play(const Job& job, LifeBoard& board, LifeCourse& course, Outcome& outcome) {
    job.begin_writing();
    Terminal terminal;
    const double deadline = job.deadline(job.now());
    fit(board);
    is_paused_ = pause_at_ == 0;
    double next_step_time = job.now() + 1 / speed_;
    while (outcome.ending == Ending::complete) {
      show(board);
      const double wait = is_paused_ ? 0.25 : std::min(0.25, next_step_time - job.now());
      for (const char key : terminal.keys(wait)) {
        if (key == 'q') return;
        press(key, board);
      }
      const double now = job.now();
      std::uint64_t steps = std::exchange(single_steps_, 0);
      if (!is_paused_ && now >= next_step_time) {
        steps += static_cast<std::uint64_t>(std::ceil(speed_ / frames_per_second));
        next_step_time = now + 1 / std::min(speed_, frames_per_second);
      }
      if (!step(job, course, steps)) outcome.ending = Ending::memory_limit;

      if (stop_signal_received()) outcome.ending = Ending::signal;
      if (now >= deadline) outcome.ending = Ending::time_limit;
    }
  }

  /// Does fewer steps if they would hold up the keys. Returns false at the memory limit.
  bool step(const Job& job, LifeCourse& course, std::uint64_t steps) {
    const mpi::Phase phase = job.phase("compute");
    const bool is_before_pause = done_ < pause_at_;
    if (is_before_pause) steps = std::min(steps, pause_at_ - done_);
    steps = std::min(steps, life::last_generation - start_.generation() - done_);
    const double deadline = job.now() + 0.1;
    const auto advance =
        course.advance({steps}, [&](std::uint64_t /*done*/) { return job.now() < deadline; });
    done_ += advance.generations;
    is_paused_ |= is_before_pause && done_ == pause_at_;
    return advance.pause != worker::Engine::Pause::memory_limit;
  }

  void press(char key, LifeBoard& board) {
    switch (key) {
      case ' ':
        is_paused_ = !is_paused_;
        break;
      case 'n':
        is_paused_ = true;
        ++single_steps_;
        break;
      case '+':
      case '=':
        speed_ = std::min(2 * speed_, fastest_speed);
        break;
      case '-':
        speed_ = std::max(speed_ / 2, slowest_speed);
        break;
      case 'h':
        camera_.pan(-1, 0);
        break;
      case 'l':
        camera_.pan(1, 0);
        break;
      case 'k':
        camera_.pan(0, -1);
        break;
      case 'j':
        camera_.pan(0, 1);
        break;
      case 'i':
        camera_.zoom_out(-1);
        break;
      case 'o':
        camera_.zoom_out(1);
        break;
      case 'f':
        fit(board);
        break;
      default:
        break;
    }
  }

  void fit(LifeBoard& board) { camera_.fit(start_.setup().grid.whole_or(board.summary().live)); }

  void show(LifeBoard& board) const {
    const std::string pace = is_paused_ ? "paused" : fmt::format("{:.0f}/s", speed_);
    Terminal::show(
        camera_.look(board, start_.setup().grid),
        fmt::format("generation {}  population {}  {}  scale {}  {}", start_.generation() + done_,
                    board.population(), pace, camera_.scale(), start_.description()),
        key_help);
  }

  LifeStart start_;
  worker::EnginePlan plan_;
  std::uint64_t pause_at_ = UINT64_MAX;

  Camera camera_;
  std::uint64_t done_ = 0;
  std::uint64_t single_steps_ = 0;
  double speed_ = 16;  ///< Generations a second.
  bool is_paused_ = false;
};

}  // namespace

std::unique_ptr<Driver> make_life_player() { return std::make_unique<LifePlayer>(); }

}  // namespace tessarun::master
