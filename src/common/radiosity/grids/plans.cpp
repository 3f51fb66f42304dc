#include "common/radiosity/grids/plans.hpp"

#include <fmt/core.h>

#include "common/math/statistics.hpp"

namespace tessarun::radiosity {
namespace {

using page::Colour;
using page::Drawing;
using page::Point;
using Anchor = Drawing::Anchor;

constexpr int bands = 10;
constexpr double title_height = 30;
constexpr double legend_height = 44;
constexpr double side_gap = 16;
constexpr Colour glass_blue{0x2a, 0x9d, 0xf4};
// In metres.
constexpr double cut_above_sensors = 0.5;
constexpr double surround = 1.2;

/// Van der Walt and Smith's viridis (CC0), which reads in grey and to the colour-blind.
constexpr std::array<Colour, bands> viridis{{{68, 1, 84},
                                             {72, 40, 120},
                                             {62, 73, 137},
                                             {49, 104, 142},
                                             {38, 130, 142},
                                             {31, 158, 137},
                                             {53, 183, 121},
                                             {110, 206, 88},
                                             {181, 222, 43},
                                             {253, 231, 37}}};

Colour colour_of(const Legend& legend, double value) {
  return viridis[std::ranges::upper_bound(legend.levels.begin() + 1, legend.levels.end(), value) -
                 legend.levels.begin() - 1];
}

std::string number_text(double value) {
  return value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

/// The round numbers around `value`, which must be positive, in rising order.
std::vector<double> round_numbers_near(double value, std::initializer_list<double> steps) {
  std::vector<double> numbers;
  for (int decade = -4; decade <= 1; ++decade) {
    for (const double step : steps)
      numbers.push_back(step * std::pow(10.0, std::floor(std::log10(value)) + decade));
  }
  return numbers;
}

double round_at_most(double value) {
  const std::vector<double> numbers = round_numbers_near(value, {1, 2, 5});
  return *(std::ranges::upper_bound(numbers, value * 1.000001) - 1);
}

void draw_frame(Drawing& drawing, const Legend& legend) {
  drawing.text({side_gap, 18}, legend.title, 15);
  const double band = std::min(drawing.width - 2 * side_gap, 600.0) / bands;
  const double top = drawing.height - legend_height + 4;
  for (int index = 0; index < bands; ++index) {
    const double left = side_gap + index * band;
    drawing.box({left, top}, {left + band, top + 12}, viridis[index]);
    drawing.text({left, top + 27}, number_text(legend.levels[index]), 11.5,
                 index == 0 ? Anchor::start : Anchor::middle);
  }
}

/// Returns whether any of it is left.
bool clip(Point& from, Point& to, Point low, Point high) {
  double begin = 0;
  double end = 1;
  const Point way = to - from;
  for (const auto axis : {&Point::x, &Point::y}) {
    if (way.*axis == 0 && (from.*axis < low.*axis || from.*axis > high.*axis)) return false;
    if (way.*axis == 0) continue;
    const auto [enters, leaves] =
        std::minmax({(low.*axis - from.*axis) / way.*axis, (high.*axis - from.*axis) / way.*axis});
    begin = std::max(begin, enters);
    end = std::min(end, leaves);
  }
  to = from + way * end;
  from = from + way * begin;
  return begin < end;
}

}  // namespace

Legend Legend::of_percents(std::string title) {
  return {std::move(title), {0, 10, 20, 30, 40, 50, 60, 70, 80, 90}};
}

Legend Legend::fitted(std::string title, std::vector<double> values) {
  std::erase_if(values, [](double value) { return !(value > 0); });
  const double high = values.empty() ? 1 : quantile_of(values, 0.97);
  const double low = quantile_of(values, 0.05);
  Legend legend{std::move(title), {}};
  if (high > 6 * low) {
    const std::vector<double> numbers = high > 60 * low
                                            ? round_numbers_near(high, {1, 2, 5})
                                            : round_numbers_near(high, {1, 1.5, 2, 3, 5, 7.5});
    const auto end = std::ranges::upper_bound(numbers, high);
    legend.levels.assign(end - bands, end);
    legend.levels.front() = 0;
    return legend;
  }
  const double step = round_at_most(std::max(high - low, high / 20) / 4);
  const double first = std::max(0.0, std::round((low + high) / 2 / step) - 5);
  for (int index = 0; index < bands; ++index) legend.levels.push_back((first + index) * step);
  legend.levels.front() = 0;
  return legend;
}

Plan::Plan(const Model& model, const Survey& survey, const SensorGrid& grid, Vector north)
    : axes_{grid.across * model.unit_metres, -grid.along * model.unit_metres,
            cross(grid.across, grid.along) * model.unit_metres},
      spacing_(grid.spacing * model.unit_metres),
      north_{dot(north, grid.across), -dot(north, grid.along)} {
  const auto include = [this](Point point, double reach) {
    low_ = {std::min(low_.x, point.x - reach), std::min(low_.y, point.y - reach)};
    high_ = {std::max(high_.x, point.x + reach), std::max(high_.y, point.y + reach)};
  };
  std::vector<double> heights;
  for (const Sensor& sensor : std::span(survey.sensors).subspan(grid.first, grid.count)) {
    include(cells_.emplace_back(on_plan(sensor.position)), spacing_ / 2 + surround);
    heights.push_back(dot(sensor.position, axes_[2]));
  }
  const double height = quantile_of(heights, 0.5) + cut_above_sensors;
  const auto cut_face = [&](const std::array<Vector32, 3>& corners, bool is_glass) {
    cut({model.to_scene_space(corners[0].as<double>()),
         model.to_scene_space(corners[1].as<double>()),
         model.to_scene_space(corners[2].as<double>())},
        height, is_glass);
  };
  for (std::uint32_t patch = 0; patch < model.triangles.size(); ++patch) {
    if (!model.is_back(patch)) cut_face(model.problem.patches[patch].corners, false);
  }
  for (const Pane& pane : model.problem.panes) cut_face(pane.corners, true);
  low_ = high_ = cells_.front();
  for (const Point cell : cells_) include(cell, spacing_ / 2);
  for (const Cut& line : cuts_) {
    include(line.from, 0);
    include(line.to, 0);
  }
}

Point Plan::on_plan(Vector point) const { return {dot(point, axes_[0]), dot(point, axes_[1])}; }

void Plan::cut(const std::array<Vector, 3>& corners, double height, bool is_glass) {
  std::vector<Point> ends;
  for (int corner = 0; corner < 3; ++corner) {
    const Vector from = corners[corner];
    const Vector to = corners[(corner + 1) % 3];
    const double first = dot(from, axes_[2]) - height;
    const double second = dot(to, axes_[2]) - height;
    if ((first < 0) != (second < 0))
      ends.push_back(on_plan(from + (to - from) * (first / (first - second))));
  }
  if (ends.size() == 2 && clip(ends[0], ends[1], low_, high_))
    cuts_.push_back({ends[0], ends[1], is_glass});
}

Drawing Plan::drawn(const Legend& legend, std::span<const double> values, double width) const {
  constexpr double marks_width = 56;
  const Point size = high_ - low_;
  const double zoom = std::min((width - 2 * side_gap - marks_width) / size.x,
                               std::min(width * 0.85, 560.0) / size.y);
  const double bottom = title_height + std::max(size.y * zoom, 60.0);
  Drawing drawing{width, bottom + 30 + legend_height};
  draw_frame(drawing, legend);
  const auto on_page = [&](Point point) {
    return (point - low_) * zoom + Point{side_gap, title_height};
  };
  const Point half{spacing_ / 2, spacing_ / 2};
  for (std::size_t cell = 0; cell < cells_.size(); ++cell)
    drawing.box(on_page(cells_[cell] - half), on_page(cells_[cell] + half),
                colour_of(legend, values[cell]), number_text(values[cell]));
  for (const Cut& line : cuts_)
    drawing.line(on_page(line.from), on_page(line.to), line.is_glass ? 4 : 2,
                 line.is_glass ? glass_blue : page::ink);

  const double metres = round_at_most(size.x / 3);
  drawing.line({side_gap, bottom + 15}, {side_gap + metres * zoom, bottom + 15}, 2, page::ink);
  drawing.text({side_gap + metres * zoom + 6, bottom + 19}, number_text(metres) + " m", 11.5);
  const Point centre{side_gap + size.x * zoom + marks_width / 2 + 2, title_height + 28};
  const Point sideways{north_.y * 5, -north_.x * 5};
  drawing.shapes.push_back({{centre + north_ * 11, centre - north_ * 11 + sideways,
                             centre - north_ * 11 - sideways, centre + north_ * 11},
                            page::ink});
  drawing.text(centre + north_ * 20 + Point{0, 4}, "N", 12, Anchor::middle);
  return drawing;
}

Drawing hour_map(const Legend& legend, std::span<const double> values,
                 std::span<const std::chrono::month_day> days, std::pair<int, int> occupied,
                 double width) {
  constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                              "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  constexpr double left = 56;
  constexpr double hour_height = 9;
  const double day_width = (width - left - side_gap) / static_cast<double>(days.size());
  const auto place = [&](std::size_t day, std::size_t hour) {
    return Point{left + static_cast<double>(day) * day_width,
                 title_height + static_cast<double>(24 - hour) * hour_height};
  };
  Drawing drawing{width, place(0, 0).y + 26 + legend_height};
  draw_frame(drawing, legend);
  drawing.box(place(0, 24), place(days.size(), 0), {0xe8, 0xe9, 0xee});
  for (std::size_t hour = 0; hour < 24; ++hour) {
    // A run of days in one band is one box.
    for (std::size_t day = 0, end = 0; day < days.size(); day = end) {
      const auto is_like_first = [&](double value) {
        return value > 0 && colour_of(legend, value) == colour_of(legend, values[24 * day + hour]);
      };
      end = day + 1;
      if (!(values[24 * day + hour] > 0)) continue;
      while (end < days.size() && is_like_first(values[24 * end + hour])) ++end;
      drawing.box(place(day, hour + 1), place(end, hour),
                  colour_of(legend, values[24 * day + hour]));
    }
  }
  for (const int hour : {occupied.first, occupied.second})
    drawing.line(place(0, hour), place(days.size(), hour), 1.5, {0xd5, 0x5e, 0});
  for (std::size_t hour = 0; hour <= 24; hour += 6)
    drawing.text(place(0, hour) + Point{-6, 4}, fmt::format("{}:00", hour), 11.5, Anchor::end);
  for (std::size_t day = 0; day < days.size(); ++day) {
    if (days[day].day() == std::chrono::day(15))
      drawing.text(place(day, 0) + Point{0, 15},
                   months[static_cast<unsigned>(days[day].month()) - 1], 11.5, Anchor::middle);
  }
  return drawing;
}

}  // namespace tessarun::radiosity
