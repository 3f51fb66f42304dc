#include "common/scene/files/gltf/materials.hpp"

#include <fmt/format.h>

#include <numbers>

#include "common/text/text.hpp"

namespace tessarun::scene::gltf {
namespace {

float share(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

Texture::Wrap wrap_of(int mode) {
  if (mode == spec::clamp_to_edge) return Texture::Wrap::clamp;
  return mode == spec::mirrored_repeat ? Texture::Wrap::mirror : Texture::Wrap::repeat;
}

/// KHR_texture_transform may name another set.
int set_under(const Value& transform, int set) {
  const int other = index_in(member(transform, "texCoord"));
  return std::max(other >= 0 ? other : set, 0);
}

std::string label_of(const spec::Resource& image, int index) {
  if (!image.uri.empty()) {
    return image.uri.substr(image.uri.find_last_of('/') + 1);
  }
  return image.name.empty() ? fmt::format("image {}", index) : image.name;
}

std::string label_of(const Value& material, int index) {
  const std::string name = text_or(member(material, "name"));
  return name.empty() ? fmt::format("material {}", index) : name;
}

double thickness_of(const Value& material) {
  return number_or(member(extension(material, "KHR_materials_volume"), "thicknessFactor"), 0);
}

}  // namespace

Materials::Reference Materials::reference_in(const Value& info) {
  const Value& transform = extension(info, "KHR_texture_transform");
  return {.texture = index_in(member(info, "index")),
          .set = set_under(transform, index_in(member(info, "texCoord"))),
          .transform = transform};
}

Materials::Use Materials::use(int index, const std::optional<Rgba>& vertex_colour, double scale) {
  const bool is_first = builder_.rules() == Rules::first;
  if (vertex_colour && (index == -1 || is_first)) return add(index, vertex_colour, scale);
  const bool scales =
      index != -1 && !is_first && std::isfinite(scale) &&
      thickness_of(document_.item(document_.model().materials, index, "material")) > 0;
  const std::pair key{index, scales ? scale : 1};
  if (!untinted_.contains(key)) untinted_.emplace(key, add(index, std::nullopt, key.second));
  return untinted_.at(key);
}

Materials::Use Materials::add(int index, const std::optional<Rgba>& vertex_colour, double scale) {
  Surface surface{.mean_tint = vertex_colour.value_or(Rgba{})};
  if (index == -1) {
    if (vertex_colour) surface.colour = {1, 1, 1};
    return {builder_.add_surface(surface)};
  }
  const auto& source = document_.item(document_.model().materials, index, "material");
  const Value& metallic = member(source, "pbrMetallicRoughness");
  std::vector<double> factor = numbers_in(member(metallic, "baseColorFactor"));
  Reference colours = reference_in(member(metallic, "baseColorTexture"));
  if (const auto& glossy = extension(source, "KHR_materials_pbrSpecularGlossiness");
      glossy.is_object()) {
    factor = numbers_in(member(glossy, "diffuseFactor"));
    colours = reference_in(member(glossy, "diffuseTexture"));
  }
  factor = document_.numbers_or(factor, {1, 1, 1, 1}, "colour factor");
  surface.colour = {share(factor[0]), share(factor[1]), share(factor[2])};
  Use use;
  surface.colour_map = texture_of(colours, use);
  // The factor beside a texture is mostly white, which alone would keep all the light in a room.
  if (colours.texture != -1 && !surface.colour_map.file) surface.colour = surface.colour * mid_grey;
  const Value& alpha_mode = member(source, "alphaMode");
  if (alpha_mode == "BLEND" || alpha_mode == "MASK") surface.alpha = share(factor[3]);
  if (alpha_mode == "MASK")
    surface.alpha_cutoff =
        static_cast<float>(std::clamp(number_or(member(source, "alphaCutoff"), 0.5), 0.0, 2.0));

  const Reference emissions = reference_in(member(source, "emissiveTexture"));
  surface.emission = emission(source, index);
  surface.emits_from_back = member(source, "doubleSided") == true;
  if (surface.emission != Rgb{}) surface.emission_map = texture_of(emissions, use);

  const auto& glass = extension(source, "KHR_materials_transmission");
  const Reference glazings = reference_in(member(glass, "transmissionTexture"));
  surface.glazing = share(number_or(member(glass, "transmissionFactor"), 0));
  if (surface.glazing > 0) surface.glazing_map = texture_of(glazings, use);
  if (builder_.rules() != Rules::first) {
    if (surface.glazing > 0) add_volume(source, scale, surface);
    if (builder_.purpose() == Purpose::film) {
      add_shading(source, use, surface);
    } else if (surface.glazing == 0) {
      add_translucency(source, index, surface);
    }
  }
  use.surface = builder_.add_surface(surface, text_or(member(source, "name")));
  return use;
}

/// Beer's law over the stated thickness, as a rasterising viewer takes it.
void Materials::add_volume(const Value& source, double scale, Surface& surface) {
  surface.bounds_solid = thickness_of(source) > 0;
  const auto& volume = extension(source, "KHR_materials_volume");
  const double distance = number_or(member(volume, "attenuationDistance"), 0);
  if (!surface.bounds_solid || !(distance > 0)) return;
  const std::optional<Image> thicknesses = image_in(member(volume, "thicknessTexture"));
  const double path = thickness_of(source) * scale * (thicknesses ? thicknesses->mean_share(1) : 1);
  const double lengths = path / distance;
  if (!(lengths > 0)) return;
  const auto [red, green, blue] = colour_in(volume, "attenuationColor");
  surface.unabsorbed = {share(std::pow(red, lengths)), share(std::pow(green, lengths)),
                        share(std::pow(blue, lengths))};
}

/// A lampshade or a blind passes its energy, if only straight on.
void Materials::add_translucency(const Value& source, int index, Surface& surface) {
  const auto& sheet = extension(source, "KHR_materials_diffuse_transmission");
  const double factor = number_or(member(sheet, "diffuseTransmissionFactor"), 0);
  if (!(factor > 0)) return;
  const std::optional<Image> shares = image_in(member(sheet, "diffuseTransmissionTexture"));
  const std::optional<Image> colours = image_in(member(sheet, "diffuseTransmissionColorTexture"));
  surface.glazing = share(factor * (shares ? shares->mean_share(3) : 1));
  surface.transmittance = colour_in(sheet, "diffuseTransmissionColorFactor") *
                          (colours ? colours->mean() : Rgba{}).colour;
  builder_.note("translucent materials pass their light without scattering it",
                label_of(source, index));
}

void Materials::add_shading(const Value& source, Use& use, Surface& surface) {
  surface.is_unlit = extension(source, "KHR_materials_unlit").is_object();
  if (surface.is_unlit) return;
  surface.normal_map = texture_of(reference_in(member(source, "normalTexture")), use);
  surface.normal_scale = static_cast<float>(
      std::clamp(number_or(member(member(source, "normalTexture"), "scale"), 1), -1e6, 1e6));
  surface.occlusion_map = texture_of(reference_in(member(source, "occlusionTexture")), use);
  surface.occlusion_strength =
      share(number_or(member(member(source, "occlusionTexture"), "strength"), 1));
}

Rgb Materials::colour_in(const Value& object, const std::string& name) const {
  const auto colour = document_.numbers_or(numbers_in(member(object, name)), {1, 1, 1}, name);
  return {share(colour[0]), share(colour[1]), share(colour[2])};
}

std::optional<Image> Materials::image_in(const Value& info) {
  Use unused;
  const std::shared_ptr<const ImageFile> file = texture_of(reference_in(info), unused).file;
  if (!file) return std::nullopt;
  return Image(file->bytes, file->name);
}

Rgb Materials::emission(const Value& source, int index) const {
  const auto factor = document_.numbers_or(numbers_in(member(source, "emissiveFactor")), {0, 0, 0},
                                           "emissiveFactor");
  const double strength = number_or(
      member(extension(source, "KHR_materials_emissive_strength"), "emissiveStrength"), 1);
  // A diffuse surface of 1 cd/m² gives off π lm/m².
  const Vector exitance = Vector{factor[0], factor[1], factor[2]} * strength * std::numbers::pi;
  if (!is_finite(exitance) || largest(-exitance) > 0 || largest(exitance) > brightest_light) {
    document_.refuse("the emission of material " + quoted_word(label_of(source, index)) +
                     " is negative or overflows");
  }
  return largest(exitance) == 0 ? Rgb{} : exitance.as<float>();
}

Texture Materials::texture_of(const Reference& reference, Use& use) {
  if (reference.texture == -1) return {};
  auto* const set = std::ranges::find_if(
      use.sets, [&](int taken) { return taken == reference.set || taken == -1; });
  // The first rules used no coordinates.
  if (set == use.sets.end() && builder_.rules() != Rules::first) {
    builder_.note("textures on a third set of coordinates were left out",
                  fmt::format("texture {}", reference.texture));
    return {};
  }
  if (set != use.sets.end()) *set = reference.set;
  const spec::Model& model = document_.model();
  const Value& source = document_.item(model.textures, reference.texture, "texture");
  const int image = index_in(member(source, "source"));
  // An extension holds it, in a format such as KTX2 or WebP.
  if (image == -1)
    return {.file = builder_.add_image({}, fmt::format("texture {}", reference.texture))};
  const auto [entry, is_new] = images_.try_emplace(image);
  if (is_new) {
    const std::string label = label_of(document_.item(model.images, image, "image"), image);
    entry->second = builder_.add_image({Bytes(document_.image_bytes(image)), label}, label);
  }
  const auto pair = [&](const std::string& name, double usual) {
    return document_.numbers_or(numbers_in(member(reference.transform, name)), {usual, usual},
                                "texture's " + name);
  };
  const std::vector<double> offset = pair("offset", 0);
  const std::vector<double> scale = pair("scale", 1);
  const double angle = number_or(member(reference.transform, "rotation"), 0);
  const int sampler_index = index_in(member(source, "sampler"));
  const Value sampler =
      sampler_index == -1 ? Value() : document_.item(model.samplers, sampler_index, "sampler");
  return {.file = entry->second,
          .uses_second_set = set != use.sets.begin(),
          .across = {scale[0] * std::cos(angle), scale[1] * std::sin(angle), offset[0]},
          .down = {-scale[0] * std::sin(angle), scale[1] * std::cos(angle), offset[1]},
          .wraps = {wrap_of(index_in(member(sampler, "wrapS"))),
                    wrap_of(index_in(member(sampler, "wrapT")))},
          .is_blocky = index_in(member(sampler, "magFilter")) == spec::nearest};
}

}  // namespace tessarun::scene::gltf
