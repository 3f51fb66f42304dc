// The format is that of EnergyPlus's "Auxiliary Programs" manual. A record's time is the end of the
// stretch that it covers.

#include "common/daylight/weather.hpp"

#include <fmt/core.h>

#include <complex>
#include <numbers>

#include "common/io/files.hpp"
#include "common/text/cells.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::daylight {
namespace {

constexpr std::size_t largest_weather_bytes = std::size_t{256} << 20;
constexpr double missing_radiation = 9999;
/// Clouds' edges can add to the sun, but not this much.
constexpr double strongest_radiation = 2000;
/// No instrument misses both parts of this much.
constexpr double plain_daylight = 50;
/// Perez's stand-in, for 2 cm of water in the air.
constexpr double usual_dew_point = 11;

struct Record {
  std::chrono::month_day day;
  int hour = 0;  ///< From 1 to 24.
  std::optional<double> dew_point;
  std::optional<double> global;
  std::optional<double> direct;
  std::optional<double> diffuse;
};

/// Of the values that are there.
struct Mean {
  double sum = 0;
  int count = 0;

  void add(std::optional<double> value) {
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  [[nodiscard]] double or_else(double usual) const { return count > 0 ? sum / count : usual; }
};

class EpwReader {
 public:
  explicit EpwReader(std::filesystem::path path) : path_(std::move(path)) {}

  Weather read(std::string_view text) && {
    while (!text.empty()) {
      ++line_;
      cells_ = cells_of(take_line(text), ',');
      if (cells_.empty() || cells_.front() == "\x1a") continue;
      if (!has_place_) {
        take_location();
      } else if (!weather_.hours.empty() || !hour_.empty() || parse_number(cells_.front())) {
        take_record();
      }
    }
    if (hour_.empty())
      throw InputError(path_, "it has no hourly records; give an EPW weather file");
    if (hour_.back().hour != 24) refuse("the file ends within a day, so it is cut short");
    close_hour();
    check_noon();
    return std::move(weather_);
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(path_, line_, cause);
  }

  [[nodiscard]] double number(std::size_t index, std::string_view name, double lowest,
                              double highest) const {
    const std::string_view cell = index < cells_.size() ? cells_[index] : "";
    const std::optional<double> value = parse_number(cell);
    if (value && lowest <= *value && *value <= highest) return *value;
    refuse(fmt::format("field {}, {}, cannot be {}; give a number from {} to {}", index + 1, name,
                       quoted_word(cell), lowest, highest));
  }

  void take_location() {
    if (lower_case(cells_.front()) != "location" || cells_.size() < 9)
      refuse("an EPW file starts with LOCATION and nine more fields, parted by commas");
    // A city's name may have commas of its own, so the numbers are counted from the end.
    const std::size_t first = std::max<std::size_t>(cells_.size(), 10) - 4;
    weather_.place = {number(first, "the latitude", -90, 90),
                      number(first + 1, "the longitude", -180, 180),
                      number(first + 2, "the time zone", -12, 14)};
    weather_.name = printable(cells_[1]);
    has_place_ = true;
  }

  [[nodiscard]] std::optional<double> radiation(std::size_t index, std::string_view name) const {
    const double value = parse_number(cells_[index]).value_or(0);
    if (cells_[index].empty() || value >= missing_radiation || value <= -99) return std::nullopt;
    // Instruments read a little below 0 at night.
    return value < 0 ? 0 : number(index, name, 0, strongest_radiation);
  }

  void take_record() {
    if (cells_.size() < 16)
      refuse(fmt::format("a record has 16 fields or more, and this one has {}", cells_.size()));
    const auto whole = [&](std::size_t index, std::string_view name, int highest) {
      return static_cast<unsigned>(number(index, name, 1, highest));
    };
    const double dew_point = parse_number(cells_[7]).value_or(99.9);
    const Record record{
        std::chrono::month(whole(1, "the month", 12)) / std::chrono::day(whole(2, "the day", 31)),
        static_cast<int>(whole(3, "the hour", 24)),
        std::abs(dew_point) < 70 ? std::optional(dew_point) : std::nullopt,
        radiation(13, "the global horizontal radiation"),
        radiation(14, "the direct normal radiation"),
        radiation(15, "the diffuse horizontal radiation")};
    if (!record.day.ok()) refuse("that month has no such day");
    if (hour_.empty() && record.hour != 1) refuse("the first record must be of hour 1");
    if (!hour_.empty() && (record.day != hour_.back().day || record.hour != hour_.back().hour)) {
      if (!follows(hour_.back(), record))
        refuse("this hour does not follow the one before; a record is missing or out of order");
      close_hour();
    }
    hour_.push_back(record);
  }

  [[nodiscard]] static bool follows(const Record& earlier, const Record& later) {
    using namespace std::chrono;
    if (earlier.hour < 24) return later.day == earlier.day && later.hour == earlier.hour + 1;
    const year_month_day next = sys_days(usual_year(true) / earlier.day) + days(1);
    const month_day wanted = next.month() / next.day();
    return later.hour == 1 &&
           (later.day == wanted || (wanted == February / 29 && later.day == March / 1));
  }

  void close_hour() {
    if (records_an_hour_ == 0) records_an_hour_ = hour_.size();
    if (hour_.size() != records_an_hour_)
      refuse(fmt::format("the hour before has {}, and the first had {}",
                         counted(hour_.size(), "record"), records_an_hour_));
    const Moment middle{hour_.front().day, hour_.front().hour - 0.5};
    const double height = sun_direction(weather_.place, middle).z;
    Mean direct;
    Mean diffuse;
    Mean dew_point;
    for (Record& record : hour_) {
      if (record.global > plain_daylight && record.direct == 0 && record.diffuse == 0)
        record.direct = record.diffuse = std::nullopt;
      // Any two of the three give the other, but a low sun would magnify their errors.
      if (record.global && record.direct && !record.diffuse)
        record.diffuse = std::max(0.0, *record.global - *record.direct * std::max(height, 0.0));
      if (record.global && record.diffuse && !record.direct)
        record.direct =
            std::clamp((*record.global - *record.diffuse) / std::max(height, 0.1), 0.0, 1100.0);
      direct.add(record.direct);
      diffuse.add(record.diffuse);
      dew_point.add(record.dew_point);
    }
    weather_.hours.push_back({middle, direct.or_else(0), diffuse.or_else(0),
                              dew_point.or_else(usual_dew_point),
                              height > 0 && (direct.count == 0 || diffuse.count == 0)});
    hour_.clear();
  }

  /// Over a month or more, the radiation's mean time of day is near the sun's noon. If it is not,
  /// every hour would get the wrong sun.
  void check_noon() const {
    constexpr std::size_t fewest_hours = std::size_t{28} * 24;
    constexpr double most_hours_apart = 1.5;
    constexpr double radians_an_hour = std::numbers::pi / 12;
    std::complex<double> moment;
    double total = 0;
    for (const WeatherHour& hour : weather_.hours) {
      const double radiation = hour.direct_normal + hour.diffuse_horizontal;
      moment += std::polar(radiation, (hour.middle.hours - 12) * radians_an_hour);
      total += radiation;
    }
    // Near a pole the light has no clear time of day.
    if (weather_.hours.size() < fewest_hours || std::abs(moment) <= total / 2) return;
    const double noon = 12 + weather_.place.zone - weather_.place.longitude / 15;
    const double apart =
        std::abs(std::remainder(12 + std::arg(moment) / radians_an_hour - noon, 24));
    if (apart <= most_hours_apart) return;
    throw InputError(
        path_,
        fmt::format("its radiation peaks {:.1f} hours away from the noon of its LOCATION; mend the "
                    "longitude or the time zone there, which are negative in the west",
                    apart));
  }

  std::filesystem::path path_;
  std::size_t line_ = 0;
  std::vector<std::string_view> cells_;
  bool has_place_ = false;
  std::vector<Record> hour_;
  std::size_t records_an_hour_ = 0;
  Weather weather_;
};

}  // namespace

const WeatherHour* Weather::hour_with(const Moment& moment) const {
  const auto found = std::ranges::find_if(hours, [&](const WeatherHour& hour) {
    return hour.middle.day == moment.day &&
           std::floor(hour.middle.hours) == std::floor(moment.hours);
  });
  return found == hours.end() ? nullptr : &*found;
}

Weather read_weather(const std::filesystem::path& path) {
  if (path == synthetic_weather_name) return synthetic_weather();
  const Bytes text = read_file(path, largest_weather_bytes);
  return EpwReader(path).read(start_of_text(text, path));
}

}  // namespace tessarun::daylight
