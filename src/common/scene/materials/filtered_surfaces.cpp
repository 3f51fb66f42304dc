#include "common/scene/materials/filtered_surfaces.hpp"

#include <map>

namespace tessarun::scene {

void FilteredSurfaces::decode() {
  using Encoding = Mipmap::Encoding;
  std::map<std::pair<const ImageFile*, Encoding>, std::shared_ptr<const Mipmap>> made;
  const auto mipmap_of = [&](const Texture& texture, Encoding encoding) {
    auto& mipmap = made[{texture.file.get(), encoding}];
    if (!mipmap && texture.file)
      mipmap = std::make_shared<Mipmap>(Image(texture.file->bytes, texture.file->name), encoding);
    return mipmap;
  };
  mipmaps_.clear();
  for (const Surface& surface : surfaces_) {
    const auto colours = mipmap_of(surface.colour_map, Encoding::srgb);
    const bool shares_alpha =
        colours && colours->has_alpha() && surface.alpha_map.file == surface.colour_map.file;
    mipmaps_.push_back({colours, mipmap_of(surface.emission_map, Encoding::srgb),
                        shares_alpha ? colours : mipmap_of(surface.alpha_map, Encoding::linear),
                        mipmap_of(surface.glazing_map, Encoding::linear),
                        mipmap_of(surface.normal_map, Encoding::linear),
                        mipmap_of(surface.occlusion_map, Encoding::linear)});
  }
}

Mixture FilteredSurfaces::at(std::uint32_t surface, const Footprint& footprint,
                             const Rgba& tint) const {
  const Surface& source = surfaces_[surface];
  const auto& [colours, emissions, alphas, glazings, normals, occlusions] = mipmaps_[surface];
  Texels texels;
  if (colours) texels.colour = colours->at(source.colour_map, footprint);
  if (emissions) texels.emission = emissions->at(source.emission_map, footprint).colour;
  if (alphas) {
    const Rgba texel = alphas->at(source.alpha_map, footprint);
    texels.colour.alpha = alphas->has_alpha() ? texel.alpha : texel.colour.x;
  }
  if (glazings) texels.glazing = glazings->at(source.glazing_map, footprint).colour.x;
  return mixture_of(source, texels, tint);
}

Vector32 FilteredSurfaces::normal_at(std::uint32_t surface, const Footprint& footprint) const {
  const Surface& source = surfaces_[surface];
  const Rgb texel = mipmaps_[surface].normals->at(source.normal_map, footprint).colour;
  return (texel * 2.0F - Rgb{1, 1, 1}) * Rgb{source.normal_scale, source.normal_scale, 1};
}

float FilteredSurfaces::openness_at(std::uint32_t surface, const Footprint& footprint) const {
  const Surface& source = surfaces_[surface];
  const auto& occlusions = mipmaps_[surface].occlusions;
  if (!occlusions) return 1;
  return 1 +
         source.occlusion_strength * (occlusions->at(source.occlusion_map, footprint).colour.x - 1);
}

bool FilteredSurfaces::is_opaque(std::uint32_t surface) const {
  const Surface& source = surfaces_[surface];
  const Mipmaps& maps = mipmaps_[surface];
  const bool has_holes =
      source.alpha && (*source.alpha < 1 || source.alpha_cutoff > 1.0F || maps.alphas ||
                       (maps.colours && maps.colours->has_alpha()));
  return source.glazing == 0 && !has_holes;
}

}  // namespace tessarun::scene
