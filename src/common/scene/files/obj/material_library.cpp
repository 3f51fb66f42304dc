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

/// What follows the options of a statement that names a texture. Empty for any other statement.
std::string texture_name_in(const Statement& statement) {
  constexpr std::array<std::string_view, 5> others{"bump", "decal", "disp", "norm", "refl"};
  if (!statement.keyword.starts_with("map_") && std::ranges::count(others, statement.keyword) == 0)
    return {};
  // The most values that each takes. All but the first are numbers, and may be left out.
  static const std::map<std::string, int> options{
      {"-blendu", 1}, {"-blendv", 1},     {"-bm", 1},      {"-boost", 1}, {"-cc", 1},
      {"-clamp", 1},  {"-colorspace", 1}, {"-imfchan", 1}, {"-mm", 2},    {"-o", 3},
      {"-s", 3},      {"-t", 3},          {"-texres", 1},  {"-type", 1}};
  std::string rest = statement.name();
  const auto first_word = [&] { return rest.substr(0, rest.find(' ')); };
  const auto drop_word = [&] { rest.erase(0, rest.find_first_not_of(' ', rest.find(' '))); };
  while (options.contains(first_word())) {
    const int most = options.at(first_word());
    drop_word();
    for (int taken = 0; taken < most && (taken == 0 || parse_number(first_word())); ++taken)
      drop_word();
  }
  return rest;
}

/// What an MTL file says of one material. Of a repeated statement, the last counts.
struct Properties {
  std::map<std::string_view, Vector> values;  ///< By Quantity::keyword.
  std::map<std::string, std::string> textures;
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
      if (statement.keyword.starts_with("map_"))
        textures[statement.keyword] = texture_name_in(statement);
    }
  }

  [[nodiscard]] Rgb colour(std::string_view keyword) const {
    return values.contains(keyword) ? values.at(keyword).as<float>() : Rgb{};
  }

  [[nodiscard]] std::string texture(const std::string& keyword) const {
    return textures.contains(keyword) ? textures.at(keyword) : "";
  }

  [[nodiscard]] float transmittance() const {
    const double opacity = values.contains("d")    ? values.at("d").x
                           : values.contains("Tr") ? 1 - values.at("Tr").x
                                                   : 1;
    if (opacity < 1) return static_cast<float>(1 - opacity);
    const Rgb filter = lowest_of(colour("Tf"), Rgb{1, 1, 1});
    // Maya writes illum 4 and Tf 1 1 1 for every opaque material.
    const bool is_glass =
        (illum == 4 && filter != Rgb{1, 1, 1}) || illum == 6 || illum == 7 || illum == 9;
    return is_glass ? std::min(luminance(filter), 1.0F) : 0;
  }
};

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
    textures.insert(texture_name_in(statement));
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
    definition.index = builder_.add_material(material_of(name, definition), name);
  }
  return definition.index;
}

Material MaterialLibrary::material_of(const std::string& name, const Definition& definition) {
  const Properties source(definition.statements, name, definition.file);
  Material material{.reflectance = source.colour("Kd"),
                    .emission = source.colour("Ke"),
                    .transmittance = source.transmittance()};
  if (const auto emissive = mean_of(source.texture("map_ke"), definition)) {
    material.emission =
        source.values.contains("Ke") ? material.emission * emissive->colour : emissive->colour;
  }
  // Exporters omit Kd, or write black, where a texture replaces it.
  const bool is_black = material.reflectance == Rgb{};
  if (const auto diffuse = mean_of(source.texture("map_kd"), definition)) {
    material.reflectance = is_black ? diffuse->colour : material.reflectance * diffuse->colour;
  } else if (is_black && (source.textures.contains("map_kd") ||
                          (!source.values.contains("Kd") && material.emission == Rgb{}))) {
    material.reflectance = mid_grey;
    builder_.note("materials without a colour are mid grey", name);
  }
  return material;
}

std::optional<MeanColour> MaterialLibrary::mean_of(const std::string& texture,
                                                   const Definition& definition) {
  if (texture.empty()) return std::nullopt;
  std::optional<MeanColour> mean;
  if (const auto file = find_named_file(texture, definition.file)) {
    const auto [entry, is_new] = textures_.try_emplace(*file);
    if (is_new) entry->second = mean_colour_of(read_file(*file, largest_side_file_bytes), *file);
    mean = entry->second;
  }
  builder_.note_texture(texture.substr(texture.find_last_of("/\\") + 1), mean.has_value());
  return mean;
}

}  // namespace tessarun::scene
