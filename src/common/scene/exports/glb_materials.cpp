// glTF shows an unlit face as its texture times its vertex colours, and allows neither above 1. A
// dark texture in bright light needs more than 1 from its vertices. So each texture is brightened
// by the gain that loses least to the two limits together, judged on samples of its pixels and of
// the light on it.

#include "common/scene/exports/glb_materials.hpp"

#include <numbers>

#include "common/math/random.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/vector_json.hpp"

namespace tessarun::scene {
namespace {

constexpr const char* unlit_extension = "KHR_materials_unlit";
constexpr int gl_nearest = 9728;
constexpr int gl_linear = 9729;
constexpr int gl_linear_mipmap_linear = 9987;
constexpr std::array gl_wraps{10497, 33071, 33648};  // By Texture::Wrap.

/// Areas by the light on them, in half stops above white.
using LightHistogram = std::array<double, 16>;

float level_of(std::size_t half_stops) {
  return static_cast<float>(1U << half_stops / 2) *
         (half_stops % 2 == 0 ? 1 : std::numbers::sqrt2_v<float>);
}

std::map<const ImageFile*, LightHistogram> light_by_image(const LitMesh& mesh) {
  std::map<const ImageFile*, LightHistogram> histograms;
  for (std::size_t face = 0; face < mesh.styles.size(); ++face) {
    const std::uint32_t paint = mesh.styles[face].paint;
    if (paint == LitMesh::no_paint || !mesh.paints[paint].colour_map.file) continue;
    LightHistogram& histogram = histograms[mesh.paints[paint].colour_map.file.get()];
    const float light = largest(mesh.paint_light[mesh.faces[face][0]]) / mesh.white;
    std::size_t bin = 0;
    while (bin + 1 < histogram.size() && light > 1.2F * level_of(bin)) ++bin;
    const auto [a, b, c] = corners_of(mesh, mesh.faces[face]);
    histogram[bin] += length(cross(b - a, c - a));
  }
  return histograms;
}

float best_gain(const ImageFile& file, const LightHistogram& areas) {
  if (std::count(areas.begin() + 1, areas.end(), 0) + 1 == std::ssize(areas)) return 1;
  const Image image(file.bytes, file.name);
  constexpr std::size_t samples = 1024;
  KeyedRandom random(1);
  // A pixel that clamps changes its hue, and does so in dim light too.
  constexpr float weight_of_colour = 20;
  LightHistogram losses{};
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const float texel = largest(image.colour_at(random.next() % image.size()).colour);
    for (std::size_t gain = 0; gain < losses.size() && texel > 0; ++gain) {
      const float kept = std::min(texel * level_of(gain), 1.0F);
      const float lost_colour = 1 - kept / (texel * level_of(gain));
      for (std::size_t light = 0; light < areas.size(); ++light) {
        const float shown = kept * std::min(level_of(light) / level_of(gain), 1.0F);
        const float lost_light = 1 - shown / std::min(texel * level_of(light), 1.0F);
        losses[gain] +=
            areas[light] * (lost_light * lost_light + weight_of_colour * lost_colour * lost_colour);
      }
    }
  }
  return level_of(std::ranges::min_element(losses) - losses.begin());
}

/// The factors are for readers that lack the extension.
Json unlit_material(Json::Members members, Json::Members factors) {
  factors.emplace_back("metallicFactor", 0);
  factors.emplace_back("roughnessFactor", 1);
  members.emplace_back("pbrMetallicRoughness", Json::object(factors));
  members.emplace_back("extensions", Json::object({{unlit_extension, Json::object({})}}));
  return Json::object(members);
}

/// An unlit material cannot tint what lies behind it, so other readers show the glass as grey.
Json glass_material(Rgb transmittance) {
  const double alpha = std::max(0.0F, 1 - luminance(transmittance));
  return unlit_material(
      {{"name", "glass"},
       {"alphaMode", "BLEND"},
       {"extras", Json::object({{"transmittance", json_of(transmittance.as<double>())}})}},
      {{"baseColorFactor", Json::array({0, 0, 0, alpha})}});
}

}  // namespace

GlbMaterials::GlbMaterials(const LitMesh& mesh, GlbBuffer& buffer)
    : materials_{unlit_material({{"name", "baked light"}}, {})} {
  std::map<const ImageFile*, float> gains;
  for (const auto& [file, areas] : light_by_image(mesh)) gains[file] = best_gain(*file, areas);
  for (const Surface& paint : mesh.paints) {
    gains_.push_back(gains.try_emplace(paint.colour_map.file.get(), 1).first->second);
    if (paint.transmittance) {
      materials_.push_back(glass_material(*paint.transmittance));
      continue;
    }
    Json::Members members{{"name", "baked light " + std::to_string(materials_.size())}};
    Json::Members factors;
    if (paint.alpha) {
      members.emplace_back("alphaMode", paint.alpha_cutoff ? "MASK" : "BLEND");
      factors.emplace_back("baseColorFactor", Json::array({1, 1, 1, double{*paint.alpha}}));
    }
    if (paint.alpha_cutoff) members.emplace_back("alphaCutoff", double{*paint.alpha_cutoff});
    if (main_texture_of(paint).file)
      factors.emplace_back("baseColorTexture",
                           Json::object({{"index", add_texture(paint, gains_.back(), buffer)}}));
    materials_.push_back(unlit_material(members, factors));
  }
}

std::size_t GlbMaterials::add_texture(const Surface& paint, float gain, GlbBuffer& buffer) {
  const auto [entry, is_new] = image_indices_.try_emplace(image_key_of(paint), images_.size());
  if (is_new) {
    const auto [bytes, media_type] = portable_image_of(paint, gain);
    images_.push_back(
        Json::object({{"bufferView", buffer.add_view(bytes)}, {"mimeType", media_type}}));
  }
  const Texture& texture = main_texture_of(paint);
  textures_.push_back(Json::object({{"source", entry->second}, {"sampler", samplers_.size()}}));
  samplers_.push_back(Json::object({{"magFilter", texture.is_blocky ? gl_nearest : gl_linear},
                                    {"minFilter", gl_linear_mipmap_linear},
                                    {"wrapS", gl_wraps[static_cast<int>(texture.wraps[0])]},
                                    {"wrapT", gl_wraps[static_cast<int>(texture.wraps[1])]}}));
  return textures_.size() - 1;
}

void GlbMaterials::describe_in(Json::Members& document) const {
  document.emplace_back("extensionsUsed", Json::array({unlit_extension}));
  document.emplace_back("materials", Json::array(materials_));
  if (textures_.empty()) return;
  document.emplace_back("textures", Json::array(textures_));
  document.emplace_back("samplers", Json::array(samplers_));
  document.emplace_back("images", Json::array(images_));
}

}  // namespace tessarun::scene
