#include "common/scene/files/gltf/materials.hpp"

#include <fmt/format.h>

#include <numbers>

#include "common/text/text.hpp"

namespace tessarun::scene::gltf {
namespace {

float share(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

MeanColour product(const MeanColour& a, const MeanColour& b) {
  const Rgb colour = a.colour * b.colour;
  return {{share(colour.x), share(colour.y), share(colour.z)}, share(a.alpha * b.alpha)};
}

int texture_in(const tinygltf::Value& object, const std::string& name) {
  return index_in(member(member(object, name), "index"));
}

std::vector<double> numbers_in(const tinygltf::Value& array) {
  std::vector<double> numbers(array.ArrayLen());
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = number_or(array.Get(static_cast<int>(index)), 0);
  }
  return numbers;
}

std::string label_of(const tinygltf::Image& image, int index) {
  if (!image.uri.empty() && !image.uri.starts_with("data:")) {
    return image.uri.substr(image.uri.find_last_of('/') + 1);
  }
  return image.name.empty() ? fmt::format("image {}", index) : image.name;
}

}  // namespace

std::uint32_t Materials::use(int index, const std::optional<MeanColour>& vertex_colour) {
  if (vertex_colour) return add(index, vertex_colour);
  if (!untinted_.contains(index)) untinted_.emplace(index, add(index, std::nullopt));
  return untinted_.at(index);
}

std::uint32_t Materials::add(int index, const std::optional<MeanColour>& vertex_colour) {
  if (index == -1) {
    return builder_.add_material(
        {vertex_colour ? product(*vertex_colour, {}).colour : mid_grey, {}, 0}, "");
  }
  const auto& source = document_.item(document_.model().materials, index, "material");
  const std::string name = source.name.empty() ? fmt::format("material {}", index) : source.name;
  if (source.doubleSided) {
    builder_.note("radiosity needs --two-sided to light the backs of double-sided materials", name);
  }
  const MeanColour base = product(base_colour(source), vertex_colour.value_or(MeanColour{}));
  return builder_.add_material({base.colour, emission(source, name), transmittance(source, base)},
                               name);
}

MeanColour Materials::base_colour(const tinygltf::Material& source) {
  std::vector<double> factor = source.pbrMetallicRoughness.baseColorFactor;
  int texture = source.pbrMetallicRoughness.baseColorTexture.index;
  if (const auto& glossy = extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
      glossy.IsObject()) {
    factor = numbers_in(member(glossy, "diffuseFactor"));
    texture = texture_in(glossy, "diffuseTexture");
  }
  factor = document_.numbers_or(factor, {1, 1, 1, 1}, "colour factor");
  // The factor beside a texture is mostly white, which alone would keep all the light in a room.
  return product({{share(factor[0]), share(factor[1]), share(factor[2])}, share(factor[3])},
                 mean_of(texture).value_or(MeanColour{mid_grey, 1}));
}

Rgb Materials::emission(const tinygltf::Material& source, const std::string& name) {
  const auto factor = document_.numbers_or(source.emissiveFactor, {0, 0, 0}, "emissiveFactor");
  const double strength = number_or(
      member(extension(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength"),
      1);
  // A diffuse surface of 1 cd/m² gives off π lm/m².
  const Vector exitance = Vector{factor[0], factor[1], factor[2]} * strength * std::numbers::pi;
  if (!is_finite(exitance) || largest(-exitance) > 0 || largest(exitance) > brightest_light) {
    document_.refuse("the emission of material " + quoted_word(name) + " is negative or overflows");
  }
  if (largest(exitance) == 0) return {};
  return exitance.as<float>() * mean_of(source.emissiveTexture.index).value_or(MeanColour{}).colour;
}

float Materials::transmittance(const tinygltf::Material& source, const MeanColour& base) {
  const auto& glass = extension(source.extensions, "KHR_materials_transmission");
  float passed = share(number_or(member(glass, "transmissionFactor"), 0)) * luminance(base.colour);
  if (passed > 0) {
    passed *= mean_of(texture_in(glass, "transmissionTexture")).value_or(MeanColour{}).colour.x;
  }
  const float coverage = source.alphaMode == "BLEND" ? base.alpha : 1;
  return share(1 - coverage + coverage * passed);
}

std::optional<MeanColour> Materials::mean_of(int texture) {
  if (texture == -1) return MeanColour{};
  const tinygltf::Model& model = document_.model();
  const int image = document_.item(model.textures, texture, "texture").source;
  if (image == -1) {  // An extension holds it, in a format such as KTX2 or WebP.
    builder_.note_texture(fmt::format("texture {}", texture), false);
    return std::nullopt;
  }
  const auto [entry, is_new] = images_.try_emplace(image);
  if (is_new) {
    const std::string label = label_of(document_.item(model.images, image, "image"), image);
    entry->second = mean_colour_of(document_.image_bytes(image), label);
    builder_.note_texture(label, entry->second.has_value());
  }
  return entry->second;
}

}  // namespace tessarun::scene::gltf
