#include <fmt/core.h>

#include <map>

#include "common/io/files.hpp"
#include "common/scene/compass.hpp"
#include "common/scene/luminaires/luminaire_files.hpp"
#include "common/text/errors.hpp"
#include "common/text/table.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace {

constexpr std::size_t largest_table_bytes = std::size_t{16} << 20;
/// An opening is lit as points this far apart, in metres, and as so many a side at most.
constexpr double point_spacing = 0.2;
constexpr int most_points_a_side = 8;

class Placer {
 public:
  Placer(const std::filesystem::path& path, Vector up, Unit unit)
      : table_(read_file(path, largest_table_bytes), path,
               {{"file", "ies", "ldt", "filename", "path"},
                {"x", "px", "posx"},
                {"y", "py", "posy"},
                {"z", "pz", "posz"},
                {"aimx", "dx"},
                {"aimy", "dy"},
                {"aimz", "dz"},
                {"turn", "rotation", "spin"},
                {"dimming", "dim", "multiplier", "factor"}}),
        folder_(path.parent_path()),
        up_(up),
        metres_(unit.metres) {
    table_.require_unit(unit.symbol, {"x", "y", "z"});
    if (table_.rows().empty())
      throw InputError(path, "there is no luminaire; give one a line, as file,x,y,z");
  }

  PlacedLuminaires place_all(const Bounds& bounds) && {
    for (const Table::Row& row : table_.rows()) place(row);
    note_likely_mistakes(bounds);
    return std::move(placed_);
  }

 private:
  [[nodiscard]] Vector centre_in(const Table::Row& row) const {
    return {table_.number(row, "x"), table_.number(row, "y"), table_.number(row, "z")};
  }

  void note_likely_mistakes(const Bounds& bounds) {
    if (const auto unknown = table_.unknown_columns(); !unknown.empty())
      placed_.warnings.push_back(
          fmt::format("the luminaires' table has columns that are not read: {}; it takes file, x, "
                      "y, z, turn, aim_x, aim_y, aim_z and dimming",
                      some_of(unknown)));
    std::size_t far_off = 0;
    double farthest_metres = 0;
    for (const Table::Row& row : table_.rows()) {
      const Vector centre = centre_in(row);
      far_off += length(centre - bounds.centre()) > 5 * bounds.diagonal() ? 1 : 0;
      farthest_metres = std::max(farthest_metres, length(centre) * metres_);
    }
    // Metres that are read as centimetres or less put them all in a heap at the origin.
    const bool is_heaped = metres_ < 0.02 && farthest_metres > 0 && farthest_metres < 0.2;
    if (far_off > 0 || is_heaped)
      placed_.warnings.push_back(
          fmt::format("{} placed {}; the table must have the scene's own axes and unit",
                      counted(is_heaped ? table_.rows().size() : far_off, "luminaire"),
                      is_heaped ? "within 0.2 m of the origin" : "far outside the scene"));
  }

  [[nodiscard]] double number_or(const Table::Row& row, std::string_view column,
                                 double usual) const {
    return table_.text(row, column).empty() ? usual : table_.number(row, column);
  }

  std::uint32_t photometry_in(const Table::Row& row) {
    std::string name(table_.text(row, "file"));
    if (name.empty()) table_.refuse(row, "the column 'file' must name an IES or EULUMDAT file");
    std::ranges::replace(name, '\\', '/');
    const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size());
    if (is_new) {
      placed_.files.push_back(folder_ / name);
      lumens_.push_back(
          placed_.luminaires.photometries.emplace_back(read_photometry(folder_ / name)).lumens());
    }
    return entry->second;
  }

  /// It is turned about the vertical, and then tilted the shortest way to its aim.
  [[nodiscard]] std::array<Vector, 3> axes_in(const Table::Row& row) const {
    const Compass turned = Compass::of(up_, number_or(row, "turn", 0));
    const Vector given{number_or(row, "aimx", 0), number_or(row, "aimy", 0),
                       number_or(row, "aimz", 0)};
    const Vector back = std::isnormal(length(given)) ? -unit(given) : up_;
    const double cosine = dot(back, up_);
    const Vector along = cosine < 1e-9 - 1
                             ? turned.east
                             : turned.east - (back + up_) * (dot(turned.east, back) / (1 + cosine));
    return {along, cross(back, along), back};
  }

  void place(const Table::Row& row) {
    const Vector centre = centre_in(row);
    if (length(centre) > 1e18) table_.refuse(row, "that is too far from the origin");
    const std::uint32_t number = photometry_in(row);
    const Photometry& photometry = placed_.luminaires.photometries[number];
    const auto [along, across, back] = axes_in(row);
    const double dimming = number_or(row, "dimming", 1);
    if (dimming < 0 || dimming > 10)
      table_.refuse(row, "dimming multiplies the light, so give 0.8 for 80%; it may be up to 10");
    const double tilt = std::acos(std::clamp(dot(back, up_), -1.0, 1.0)) / degree;
    const double factor = dimming * photometry.factor_at_tilt(static_cast<float>(tilt));
    const double mean = lumens_[number] / (4 * std::numbers::pi);
    placed_.lumens += factor * lumens_[number];
    const auto mount = static_cast<std::int32_t>(placed_.luminaires.mounts.size());
    placed_.luminaires.mounts.push_back(
        {number,
         static_cast<float>(1 / mean),
         {along.as<float>(), across.as<float>(), back.as<float>()}});

    const auto points_on = [](double side) {
      return std::clamp(static_cast<int>(std::ceil(side / point_spacing)), 1, most_points_a_side);
    };
    const int columns = points_on(photometry.length);
    const int rows = points_on(photometry.width);
    const auto candelas = static_cast<float>(factor * mean / (columns * rows * metres_ * metres_));
    for (int point = 0; point < columns * rows; ++point) {
      const std::div_t place = std::div(point, columns);
      const Vector offset = along * (photometry.length * ((place.rem + 0.5) / columns - 0.5)) +
                            across * (photometry.width * ((place.quot + 0.5) / rows - 0.5));
      placed_.lamps.push_back({.position = centre + offset / metres_,
                               .intensity = {candelas, candelas, candelas},
                               .axis = -back,
                               .mount = mount});
    }
  }

  Table table_;
  std::filesystem::path folder_;
  Vector up_;
  double metres_;
  std::map<std::string, std::uint32_t> numbers_;
  std::vector<double> lumens_;  ///< By photometry.
  PlacedLuminaires placed_;
};

}  // namespace

PlacedLuminaires read_luminaires(const std::filesystem::path& table, Vector up, Unit unit,
                                 const Bounds& bounds) {
  return Placer(table, up, unit).place_all(bounds);
}

}  // namespace tessarun::scene
