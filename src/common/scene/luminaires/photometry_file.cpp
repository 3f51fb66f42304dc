#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/scene/luminaires/luminaire_files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "common/text/word_lines.hpp"

namespace tessarun::scene {
namespace {

constexpr std::size_t largest_photometry_bytes = std::size_t{32} << 20;
constexpr int most_angles = 10'000;
constexpr double most_candelas = 1e12;
/// The side of a square that is as spread out as a circle, against its diameter.
constexpr double square_of_circle = 0.866;

/// A file's lines, and the numbers in them.
class Fields {
 public:
  /// EULUMDAT has one value a line, and may have decimal commas.
  Fields(std::string_view text, std::filesystem::path path, bool is_by_line)
      : text_(text), path_(std::move(path)), is_by_line_(is_by_line) {}

  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(path_, line_, cause);
  }

  std::string_view line(std::string_view wanted) {
    if (text_.empty()) refuse(fmt::format("the file ends before {}", wanted));
    ++line_;
    return take_line(text_);
  }

  double number(std::string_view name, double lowest = -1e30, double highest = 1e30) {
    while (next_ == words_.size()) {
      held_ = line(name);
      std::erase(held_, '\x1a');
      if (is_by_line_) std::ranges::replace(held_, ',', '.');
      words_ = words_of(held_);
      next_ = 0;
      if (is_by_line_ && words_.size() > 1) words_ = {held_};
    }
    const std::string_view word = words_[next_++];
    const std::optional<double> value = parse_number(word);
    if (!value) refuse(fmt::format("{} cannot be {}; give a number", name, quoted_word(word)));
    if (*value < lowest || *value > highest)
      refuse(fmt::format("{} cannot be {}; give a number from {} to {}", name, *value, lowest,
                         highest));
    return *value;
  }

  int count(std::string_view name, int lowest, int highest) {
    return static_cast<int>(number(name, lowest, highest));
  }

  std::vector<float> angles(std::string_view name, int count, double lowest, double highest) {
    std::vector<float> angles;
    while (std::ssize(angles) < count) {
      const auto angle = static_cast<float>(number(name, lowest, highest));
      if (!angles.empty() && angle <= angles.back())
        refuse(fmt::format("{} of {} follows {}; angles must rise, so their count may be wrong",
                           name, angle, angles.back()));
      angles.push_back(angle);
    }
    return angles;
  }

  void read_candelas(Photometry& photometry, double factor) {
    while (photometry.candelas.size() <
           photometry.verticals.size() * photometry.horizontals.size()) {
      // Instruments read a little below 0 in the dark.
      const double candelas = factor * std::max(0.0, number("an intensity"));
      if (candelas > most_candelas) refuse("an intensity is over 1e12 candelas");
      photometry.candelas.push_back(static_cast<float>(candelas));
    }
  }

 private:
  std::string_view text_;
  std::filesystem::path path_;
  bool is_by_line_;
  std::size_t line_ = 0;
  std::string held_;
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

void read_tilts(Fields& fields, Photometry& photometry) {
  fields.number("the lamp's position");
  const int count = fields.count("the number of tilt angles", 1, most_angles);
  photometry.tilts = fields.angles("a tilt angle", count, 0, 180);
  for (int index = 0; index < count; ++index)
    photometry.tilt_factors.push_back(static_cast<float>(fields.number("a tilt factor", 0, 100)));
}

Photometry read_ies(Fields& fields) {
  Photometry photometry;
  std::string line;
  bool has_lamp_factor = true;
  while (!line.starts_with("tilt=")) {
    line = lower_case(fields.line("its TILT= line, which an IES file has"));
    std::erase_if(line, [](char letter) { return letter == ' ' || letter == '\t'; });
    // From 1995 on, the factor's place is unused, or holds a code.
    has_lamp_factor &= !line.starts_with("ies") || line.find("lm-63-") == std::string::npos ||
                       line.find("lm-63-198") != std::string::npos ||
                       line.find("lm-63-1991") != std::string::npos;
  }
  if (line == "tilt=include") {
    read_tilts(fields, photometry);
  } else if (line != "tilt=none") {
    fields.refuse("tilt factors in another file are not read; put them here, after TILT=INCLUDE");
  }
  fields.number("the number of lamps");
  fields.number("the lumens of a lamp");
  double factor = fields.number("the multiplier", 0, most_candelas);
  const int verticals = fields.count("the number of vertical angles", 2, most_angles);
  const int horizontals = fields.count("the number of horizontal angles", 1, most_angles);
  photometry.type = static_cast<Photometry::Type>(3 - fields.count("the photometric type", 1, 3));
  const double metres = fields.count("the unit", 1, 2) == 1 ? 0.3048 : 1;
  const double width = metres * fields.number("the width", -1e4, 1e4);
  const double length = metres * fields.number("the length", -1e4, 1e4);
  // Negative sizes are round ones, and until 2002 a circle had only a width.
  photometry.width = width < 0 ? -width * square_of_circle : width;
  photometry.length = length < 0 ? -length * square_of_circle : length;
  if (width < 0 && length == 0) photometry.length = photometry.width;
  fields.number("the height");
  factor *= fields.number("the ballast factor", 0, 100);
  const double lamp_factor = fields.number("the value after the ballast factor");
  if (has_lamp_factor && lamp_factor > 0) factor *= lamp_factor;
  fields.number("the watts");
  const bool is_c = photometry.type == Photometry::Type::c;
  photometry.verticals = fields.angles("a vertical angle", verticals, is_c ? 0 : -180, 180);
  photometry.horizontals = fields.angles("a horizontal angle", horizontals, -180, 360);
  const float span = photometry.horizontals.back() - photometry.horizontals.front();
  if (is_c && span < 180 && span != 0 && (span != 90 || photometry.horizontals.front() != 0))
    fields.refuse("the horizontal angles must be one plane, 0 to 90, half a turn or a whole one");
  fields.read_candelas(photometry, factor);
  return photometry;
}

Photometry read_eulumdat(Fields& fields) {
  const auto skip = [&](int lines, std::string_view wanted) {
    for (; lines > 0; --lines) fields.line(wanted);
  };
  Photometry photometry;
  skip(2, "the symmetry");
  const int symmetry = fields.count("the symmetry", 0, 4);
  const int planes = fields.count("the number of C planes", 1, most_angles);
  if (planes % std::array{1, 1, 2, 4, 4}[symmetry] != 0)
    fields.refuse(fmt::format("symmetry {} does not go with {} C planes", symmetry, planes));
  skip(1, "the number of angles");
  const int verticals = fields.count("the number of angles in a plane", 2, most_angles);
  skip(9, "the luminous area");
  // Its length lies along the 90-degree plane. A circle has a diameter there, and no width.
  photometry.width = fields.number("the length of the luminous area", 0, 1e6) / 1000;
  photometry.length = fields.number("the width of the luminous area", 0, 1e6) / 1000;
  if (photometry.length == 0) photometry.length = photometry.width *= square_of_circle;
  skip(6, "the conversion factor");
  const double conversion = fields.number("the conversion factor", 0, 1e6);
  skip(1, "the lamps");
  const int sets = fields.count("the number of sets of lamps", 1, 100);
  skip(2, "the lamps' flux");
  const double lumens = fields.number("the lamps' flux", 0, most_candelas);
  // The other sets are alternatives to the first.
  skip(3 + 6 * (sets - 1) + 10, "the angles");
  const std::vector<float> all = fields.angles("a C angle", planes, 0, 360);
  photometry.verticals = fields.angles("a gamma angle", verticals, 0, 180);
  const int first = symmetry == 3 ? planes / 4 * 3 : 0;
  const int count = std::array{planes, 1, planes / 2 + 1, planes / 2 + 1, planes / 4 + 1}[symmetry];
  for (int plane = first; plane < first + count; ++plane)
    photometry.horizontals.push_back(all[plane % planes] -
                                     (first > 0 && plane < planes ? 360.0F : 0.0F));
  if (std::ranges::adjacent_find(photometry.horizontals, std::greater_equal{}) !=
      photometry.horizontals.end())
    fields.refuse("the C angles do not go with the symmetry");
  fields.read_candelas(photometry, (conversion > 0 ? conversion : 1) * lumens / 1000);
  return photometry;
}

}  // namespace

Photometry read_photometry(const std::filesystem::path& path) {
  const Bytes text = read_file(path, largest_photometry_bytes);
  const bool is_eulumdat = extension_of(path) == ".ldt";
  Fields fields(start_of_text(text, path), path, is_eulumdat);
  Photometry photometry = is_eulumdat ? read_eulumdat(fields) : read_ies(fields);
  if (!(photometry.lumens() > 1e-9))
    throw InputError(path, "it gives no light; check its intensities and their multipliers");
  return photometry;
}

}  // namespace tessarun::scene
