#include "common/scene/files/obj/material_library.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {

namespace fs = std::filesystem;

namespace {

constexpr Rgb white{1, 1, 1};

/// A statement whose numbers affect the light.
struct Quantity {
  std::string_view keyword;
  std::string_view meaning;
  std::size_t count;
  double highest;
};

constexpr std::array<Quantity, 5> quantities{{{"Kd", "reflectance", 3, 1},
                                              {"Ke", "emission", 3, brightest_light},
                                              {"Tf", "transmission", 3, brightest_light},
                                              {"d", "opacity", 1, 1},
                                              {"Tr", "transparency", 1, 1}}};

/// One name may hold spaces, and one statement may hold several names.
std::vector<std::string> library_names(const std::string& text) {
  std::vector<std::string> names;
  std::istringstream words(text);
  bool starts_name = true;
  for (std::string word; words >> word;) {
    if (starts_name) names.emplace_back();
    names.back() += starts_name ? word : " " + word;
    starts_name = lower_case(word).ends_with(".mtl") || lower_case(word).ends_with(".mtl\"");
  }
  return names.size() == 1 ? std::vector{text} : names;
}

/// A single number stands for all three channels.
Vector values_of(const Statement& statement, const Quantity& quantity, const std::string& material,
                 const fs::path& file) {
  auto words = statement.words();
  std::erase(words, "-halo");
  std::vector<double> values;
  for (const std::string_view word : words) {
    if (word == "spectral" || word == "xyz") break;
    const double value = require_number(word, file, statement.line);
    if (value < 0 || value > quantity.highest) {
      const bool may_be_bytes = quantity.count == 3 && value > 1 && value <= 255;
      throw InputError(
          file, statement.line,
          fmt::format("the {} {} of material {} is {:g}; give a value from 0 to {:g}{}",
                      quantity.meaning, quantity.keyword, quoted_word(material), value,
                      quantity.highest, may_be_bytes ? " (divide 0-255 colours by 255)" : ""));
    }
    values.push_back(value);
  }
  if (values.size() != 1 && values.size() != 3) {
    throw InputError(file, statement.line,
                     fmt::format("{} needs {}; correct the line", quantity.keyword,
                                 quantity.count == 3 ? "red, green and blue, or one number for grey"
                                                     : "one number"));
  }
  return {values.front(), values[values.size() / 2], values.back()};
}

/// A statement that names a texture. Any other has no name.
struct TextureStatement {
  std::string name;
  std::map<std::string, std::vector<std::string>> options;

  [[nodiscard]] double number(const std::string& option, std::size_t index, double usual) const {
    const auto entry = options.find(option);
    return entry != options.end() && index < entry->second.size()
               ? parse_number(entry->second[index]).value_or(usual)
               : usual;
  }
};

TextureStatement texture_in(const Statement& statement, Rules rules = Rules::current) {
  constexpr std::array<std::string_view, 5> others{"bump", "decal", "disp", "norm", "refl"};
  if (!statement.keyword.starts_with("map_") && std::ranges::count(others, statement.keyword) == 0)
    return {};
  // The most values that each takes. All but the first are numbers, and may be left out,
  // though the first rules took the name for them.
  static const std::map<std::string, int> options{
      {"-blendu", 1}, {"-blendv", 1},     {"-bm", 1},      {"-boost", 1}, {"-cc", 1},
      {"-clamp", 1},  {"-colorspace", 1}, {"-imfchan", 1}, {"-mm", 2},    {"-o", 3},
      {"-s", 3},      {"-t", 3},          {"-texres", 1},  {"-type", 1}};
  std::string rest = statement.name();
  const auto first_word = [&] { return rest.substr(0, rest.find(' ')); };
  const auto drop_word = [&] { rest.erase(0, rest.find_first_not_of(' ', rest.find(' '))); };
  TextureStatement texture;
  while (options.contains(first_word())) {
    const int most = options.at(first_word());
    std::vector<std::string>& values = texture.options[first_word()];
    drop_word();
    for (int taken = 0;
         taken < most && (taken == 0 || rules == Rules::first || parse_number(first_word()));
         ++taken) {
      values.push_back(first_word());
      drop_word();
    }
  }
  texture.name = rest;
  return texture;
}

/// What an MTL file says of one material. Of a repeated statement, the last counts.
struct Properties {
  std::map<std::string_view, Vector> values;  ///< By Quantity::keyword.
  std::map<std::string, const Statement*> statements_by_keyword;
  int illum = 0;

  Properties(const std::vector<Statement>& statements, const std::string& name,
             const fs::path& file) {
    for (const Statement& statement : statements) {
      for (const Quantity& quantity : quantities) {
        if (statement.keyword == lower_case(quantity.keyword))
          values[quantity.keyword] = values_of(statement, quantity, name, file);
      }
      const std::string rest = statement.name();
      if (statement.keyword == "illum")
        std::from_chars(rest.data(), rest.data() + rest.size(), illum);
      statements_by_keyword[statement.keyword] = &statement;
    }
  }

  [[nodiscard]] Rgb colour(std::string_view keyword) const {
    return values.contains(keyword) ? values.at(keyword).as<float>() : Rgb{};
  }

  [[nodiscard]] const Statement* find(const std::string& keyword) const {
    return statements_by_keyword.contains(keyword) ? statements_by_keyword.at(keyword) : nullptr;
  }

  [[nodiscard]] double opacity() const {
    return values.contains("d")    ? values.at("d").x
           : values.contains("Tr") ? 1 - values.at("Tr").x
                                   : 1;
  }

  [[nodiscard]] Rgb filter() const { return lowest_of(colour("Tf"), white); }

  /// 3ds Max writes Tf 1 1 1 for every opaque material, and Maya that with illum 4.
  [[nodiscard]] bool has_glass_model() const {
    return largest(filter()) > 0 &&
           ((illum == 4 && filter() != white) || illum == 6 || illum == 7 || illum == 9);
  }

  /// Ks is a mirror's share under these models, but Blender writes 0.5 for every material.
  [[nodiscard]] Rgb mirrored() const {
    const Statement* specular = find("ks");
    if (specular == nullptr || (illum != 3 && illum != 5 && illum != 8)) return {};
    std::vector<double> numbers;
    for (const std::string_view word : specular->words())
      numbers.push_back(std::clamp(parse_number(word).value_or(0), 0.0, 1.0));
    if (numbers.empty() || std::ranges::max(numbers) <= 0.5) return {};
    return Vector{numbers.front(), numbers[numbers.size() / 2], numbers.back()}.as<float>();
  }
};

void set_transparency(const Properties& source, Surface& surface) {
  // Scanners write Tr 1 for opaque.
  const auto opacity = static_cast<float>(
      source.opacity() == 0 && !source.values.contains("d") ? 1 : source.opacity());
  const Rgb filter = source.filter();
  if (surface.alpha_map.file) {
    // Blender 2.7 writes d 0 where a map replaces it.
    surface.alpha = opacity > 0 ? opacity : 1;
  } else if (opacity < 1) {
    // A window is all glass. What passes less than half the light also reflects, as cloth does.
    surface.glazing = std::min(1.0F, 2 * (1 - opacity));
    const Rgb hue = luminance(filter) > 0 ? filter / luminance(filter) : white;
    surface.transmittance = lowest_of(hue * ((1 - opacity) / surface.glazing), white);
  } else if (source.find("anisor") != nullptr || source.find("pcr") != nullptr) {
    // Among Blender's PBR statements, Tf is the share of glass, which has the colour Kd.
    surface.glazing = luminance(filter);
  } else if (source.has_glass_model()) {
    surface.glazing = 1;
    surface.transmittance = filter;
  }
}

float first_transmittance(const Properties& source) {
  if (source.opacity() < 1) return static_cast<float>(1 - source.opacity());
  return source.has_glass_model() ? std::min(luminance(source.filter()), 1.0F) : 0;
}

constexpr std::size_t largest_side_file_bytes = std::size_t{1} << 30;

}  // namespace

MaterialLibrary::MaterialLibrary(fs::path obj_file, const std::vector<Statement>& libraries,
                                 SceneBuilder& builder)
    : obj_file_(std::move(obj_file)), builder_(builder) {
  std::vector<fs::path> files;
  for (const Statement& mtllib : libraries) {
    for (const std::string& name : library_names(mtllib.name())) {
      const auto file = find_named_file(name, obj_file_);
      if (!file) {
        throw InputError(obj_file_, mtllib.line,
                         fmt::format("the material file '{}' is missing; put it beside the OBJ "
                                     "file, or correct the mtllib line",
                                     printable(name)));
      }
      if (std::ranges::count(files, *file) == 0) files.push_back(*file);
    }
  }
  for (const fs::path& file : files) read_library(file);
}

void MaterialLibrary::read_library(const fs::path& file) {
  builder_.add_side_file(file);
  const Bytes text = read_file(file, largest_side_file_bytes);
  Definition* current = nullptr;
  std::set<std::string> textures;
  Statement statement;
  for (StatementReader reader(text, file); reader.read(statement);) {
    textures.insert(texture_in(statement).name);
    if (statement.keyword == "newmtl") {
      const auto [entry, is_new] =
          definitions_.try_emplace(statement.name(), Definition{file, {}, {}});
      current = is_new ? &entry->second : nullptr;
      if (!is_new) builder_.note("of materials defined twice, the first counts", entry->first);
    } else if (current != nullptr) {
      current->statements.push_back(statement);
    }
  }
  textures.erase("");
  for (const std::string& name : textures) {
    if (const auto texture = find_named_file(name, file)) builder_.add_side_file(*texture);
  }
}

std::optional<std::uint32_t> MaterialLibrary::use(const Statement& usemtl) {
  const std::string name = usemtl.name();
  const auto entry = definitions_.find(name);
  if (entry == definitions_.end()) {
    if (name.empty() || name == "(null)") return std::nullopt;
    throw InputError(obj_file_, usemtl.line,
                     fmt::format("material {} is not defined; {}", quoted_word(name),
                                 definitions_.empty()
                                     ? "name an MTL file that defines it in an mtllib line"
                                     : "correct the name, or add a newmtl for it to the MTL file"));
  }
  Definition& definition = entry->second;
  if (!definition.index) {
    definition.index = builder_.add_surface(surface_of(name, definition), name);
  }
  return definition.index;
}

Surface MaterialLibrary::surface_of(const std::string& name, const Definition& definition) {
  const Properties source(definition.statements, name, definition.file);
  Surface surface{.colour = source.colour("Kd"),
                  .emission = source.colour("Ke"),
                  .colour_map = texture_of(source.find("map_kd"), definition),
                  .emission_map = texture_of(source.find("map_ke"), definition)};
  if (surface.emission_map.file && !source.values.contains("Ke")) surface.emission = white;
  if (surface.emission == Rgb{}) surface.emission_map = {};
  if (builder_.rules() == Rules::first) {
    surface.transmittance = white * first_transmittance(source);
  } else {
    if (!surface.colour_map.file) surface.colour = highest_of(surface.colour, source.mirrored());
    surface.alpha_map = texture_of(source.find("map_d"), definition);
    set_transparency(source, surface);
    // Exporters name one image for both, whether or not it has any alpha.
    if (surface.alpha_map.file == surface.colour_map.file) surface.alpha_map = {};
  }
  if (surface.colour != Rgb{}) return surface;
  // Exporters omit Kd, or write black, where a texture replaces it.
  if (surface.colour_map.file) {
    surface.colour = white;
  } else if (source.find("map_kd") != nullptr ||
             (!source.values.contains("Kd") && surface.emission == Rgb{})) {
    surface.colour = mid_grey;
    builder_.note("materials without a colour are mid grey", name);
  }
  return surface;
}

Texture MaterialLibrary::texture_of(const Statement* statement, const Definition& definition) {
  TextureStatement source =
      statement != nullptr ? texture_in(*statement, builder_.rules()) : TextureStatement{};
  if (source.name.empty()) return {};
  const std::string label = source.name.substr(source.name.find_last_of("/\\") + 1);
  const auto file = find_named_file(source.name, definition.file);
  if (!file) return {.file = builder_.add_image({}, label)};
  const auto [entry, is_new] = images_.try_emplace(*file);
  if (is_new)
    entry->second = builder_.add_image({read_file(*file, largest_side_file_bytes), *file}, label);
  const auto wrap = source.options["-clamp"] == std::vector<std::string>{"on"}
                        ? Texture::Wrap::clamp
                        : Texture::Wrap::repeat;
  // In OBJ, v runs upwards.
  return {.file = entry->second,
          .across = {source.number("-s", 0, 1), 0, source.number("-o", 0, 0)},
          .down = {0, -source.number("-s", 1, 1), 1 - source.number("-o", 1, 0)},
          .wraps = {wrap, wrap}};
}

}  // namespace tessarun::scene
