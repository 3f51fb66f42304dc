#include "common/radiosity/paints.hpp"

#include "common/scene/decals.hpp"

namespace tessarun::radiosity {
namespace {

// Pieces of one texture differ a little in alpha and transmittance, and each value needs a paint.
constexpr float steps_in_a_share = 50;
constexpr std::uint32_t plain_surface = ~std::uint32_t{0};
constexpr std::uint32_t glass_surface = plain_surface - 1;

long step_of(float share) { return std::lround(share * steps_in_a_share); }
float share_at(long step) { return static_cast<float>(step) / steps_in_a_share; }

/// The share of what lies behind a face that it hides, head on.
float opacity_of(const scene::Material& material) {
  return material.coverage + material.glazing * (1 - luminance(material.transmittance));
}

/// What turns the part of a face's light that is shown into all of it, as far as its hue allows.
Rgb gain_from(Rgb shown, Rgb all) {
  const auto channel = [&](int axis) {
    return std::max(all[axis] / std::max({shown[axis], largest(shown) / 16, 1e-30F}), 1.0F);
  };
  return {channel(0), channel(1), channel(2)};
}

/// Gives a paint the holes of its surface, whose `alpha` is before any texture. Returns false if
/// the piece with this material is as well shown by an even share.
bool add_holes(const scene::Surface& surface, const scene::Material& material, float alpha,
               scene::Surface& paint) {
  if (!surface.alpha || material.glazing > 0) return false;
  paint.alpha_map = surface.alpha_map;
  if (!paint.alpha_map.file && paint.colour_map.file != surface.colour_map.file) {
    if (material.coverage > alpha - 0.01F) return false;
    paint.alpha_map = surface.colour_map;
  }
  paint.alpha_cutoff = surface.alpha_cutoff;
  return true;
}

}  // namespace

std::uint32_t Painter::index_of(const Key& key, const scene::Surface& paint) {
  const auto [entry, is_new] = indices_.try_emplace(key, mesh_.paints.size());
  if (is_new) mesh_.paints.push_back(paint);
  return entry->second;
}

Painter::Coat Painter::coat_of(std::uint32_t patch, Rgb irradiance) {
  const scene::Material& material = model_.problem.material_of(patch);
  const std::uint32_t mapping = model_.triangles[patch].mapping;
  Coat coat{.patch = patch};
  if (mapping == scene::no_mapping && material.coverage == 1) return coat;

  scene::Surface paint{.colour = {1, 1, 1}};
  std::uint32_t source = plain_surface;
  bool is_cut_out = false;
  float alpha = opacity_of(material);
  if (mapping != scene::no_mapping && model_.mappings[mapping].has_places) {
    source = model_.mappings[mapping].surface;
    const scene::Surface& surface = model_.surfaces[source];
    const Rgb reflected = material.reflectance * irradiance;
    coat.glows = luminance(material.emission) > luminance(reflected);
    paint.colour_map = coat.glows ? surface.emission_map : surface.colour_map;
    if (sum(material.emission) > 0 && (!coat.glows || paint.colour_map.file))
      coat.gain =
          gain_from(coat.glows ? material.emission : reflected, material.emission + reflected);
    const float own_alpha = surface.alpha.value_or(1) * model_.mappings[mapping].mean_tint().alpha;
    is_cut_out = add_holes(surface, material, own_alpha, paint);
    if (is_cut_out) alpha = own_alpha;
  }
  const long step = step_of(alpha);
  if (!is_cut_out) coat.gain = coat.gain * (material.coverage / share_at(std::max(step, 1L)));
  if (is_cut_out || share_at(step) < 1) paint.alpha = share_at(std::max(step, 1L));
  if (paint.alpha || paint.colour_map.file)
    coat.paint = index_of({source, coat.glows, is_cut_out, {step}}, paint);
  return coat;
}

Painter::PaintedPoint Painter::at(const Coat& coat, Vector position, Rgb irradiance) const {
  const scene::Material& material = model_.problem.material_of(coat.patch);
  const std::uint32_t index = model_.triangles[coat.patch].mapping;
  if (index == scene::no_mapping)
    return {.light = (material.emission + material.reflectance * irradiance) * coat.gain};
  const scene::Mapping& mapping = model_.mappings[index];
  const scene::Surface& surface = model_.surfaces[mapping.surface];
  const scene::Weights weights = weights_at(mapping.corners, position);
  const Rgb reflected =
      (scene::Rgba{surface.colour} * blend(mapping.tints, weights)).colour * irradiance;
  if (!mapping.has_places) return {.light = (material.emission + reflected) * coat.gain};
  if (coat.glows && !surface.emission_map.file)
    return {scene::blend(mapping.places, weights),
            (material.emission + material.reflectance * irradiance) * coat.gain};
  return {scene::blend(mapping.places, weights),
          (coat.glows ? surface.emission : reflected) * coat.gain};
}

void Painter::add_glass() {
  if (model_.bare_panes.empty()) return;
  mesh_.objects.push_back({"(glass)", 2 * model_.bare_panes.size()});
  for (const Pane& pane : model_.bare_panes) {
    const Rgb passed = pane.passed(pane.normal);
    const std::array steps{step_of(passed.x), step_of(passed.y), step_of(passed.z)};
    const std::uint32_t paint = index_of(
        {glass_surface, false, false, steps},
        {.glazing = 1,
         .transmittance = Rgb{share_at(steps[0]), share_at(steps[1]), share_at(steps[2])}});
    for (const bool is_back : {false, true}) {
      // Cracks in glass do not show, so every pane is lifted as if it lay in another face.
      const Vector32 lift = (is_back ? -pane.normal : pane.normal) * scene::lift_of_decals;
      const auto first = static_cast<std::uint32_t>(mesh_.positions.size());
      for (const Vector32 corner : pane.corners)
        mesh_.positions.push_back(model_.to_scene_space((corner + lift).as<double>()));
      mesh_.faces.push_back({first, first + (is_back ? 2 : 1), first + (is_back ? 1 : 2)});
      mesh_.styles.push_back({.paint = paint, .is_back = is_back, .is_faint = true});
    }
  }
  const std::size_t vertices = mesh_.positions.size();
  mesh_.radiosity.resize(vertices);
  mesh_.illuminance.resize(vertices, scene::LitMesh::not_measured);
  mesh_.places.resize(vertices);
  mesh_.paint_light.resize(vertices);
}

}  // namespace tessarun::radiosity
