#include <cmath>

#include "common/image/png.hpp"
#include "common/image/srgb.hpp"
#include "common/io/files.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/glass.hpp"
#include "common/scene/materials/filtered_surfaces.hpp"
#include "common/scene/ray_scene.hpp"
#include "common/system/contract.hpp"

namespace tessarun::scene {
namespace {

/// A rotated grid, which gives edges near the horizontal and the vertical four shades.
constexpr int samples_per_pixel = 4;
constexpr std::array<double, samples_per_pixel> sample_x{0.375, 0.875, 0.625, 0.125};
constexpr std::array<double, samples_per_pixel> sample_y{0.125, 0.375, 0.875, 0.625};
constexpr int pixels_per_packet = packet_size / samples_per_pixel;
constexpr Rgb background{0.014F, 0.016F, 0.021F};

/// Linear up to a knee, then easing towards 1, so that bright surfaces keep some shading.
float tone(float linear) {
  constexpr float knee = 0.7F;
  return linear <= knee ? linear : 1 - (1 - knee) * std::exp((knee - linear) / (1 - knee));
}

Rgb toned(Rgb linear) { return {tone(linear.x), tone(linear.y), tone(linear.z)}; }

/// The faces that turn their front to an eye, placed relative to it. Leaving the others out culls
/// exactly, whereas a ray continued past a back would also pass a front that coincides with it.
struct FrontFaces {
  std::vector<std::uint32_t> faces;
  std::vector<Corners32> corners;

  FrontFaces(const LitMesh& mesh, Vector eye) {
    for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
      const auto [a, b, c] = corners_of(mesh, mesh.faces[face]);
      if (dot(cross(b - a, c - a), eye - a) <= 0) continue;
      faces.push_back(face);
      corners.push_back({(a - eye).as<float>(), (b - eye).as<float>(), (c - eye).as<float>()});
    }
  }
};

/// The samples of the pixels from (x, y) rightwards.
RTCRayHit16 packet_at(const PixelRays& pixel_rays, int x, int y) {
  RTCRayHit16 packet{};
  for (int lane = 0; lane < packet_size; ++lane) {
    const int column = x + lane / samples_per_pixel;
    const int sample = lane % samples_per_pixel;
    const Vector32 direction =
        pixel_rays.through(column + sample_x[sample], y + sample_y[sample]).as<float>();
    aim(packet.ray, lane, direction, HUGE_VALF);
  }
  return packet;
}

/// What an eye sees of a mesh.
class Sight {
 public:
  Sight(const LitMesh& mesh, Vector eye, const PixelRays& pixel_rays, Isa isa)
      : mesh_(mesh), front_(mesh, eye), rays_(front_.corners, isa), paints_(mesh.paints) {
    const double step = 1 / std::sqrt(samples_per_pixel);
    spread_ = {(pixel_rays.through(step, 0) - pixel_rays.through(0, 0)).as<float>(),
               (pixel_rays.through(0, step) - pixel_rays.through(0, 0)).as<float>()};
  }

  [[nodiscard]] const RayScene& rays() const { return rays_; }

  /// From the lane's hit on, through any holes and glass. White is 1.
  [[nodiscard]] Rgb light_along(const RTCRayHit16& packet, int lane) const {
    const Vector32 direction = direction_of(packet.ray, lane);
    std::optional<RayScene::Hit> hit = hit_of(packet, lane);
    Rgb light;
    Rgb share{1, 1, 1};
    for (int layer = 0; hit && layer < most_layers; ++layer) {
      const auto [shown, passed] = layer_at(*hit, direction);
      light += shown * share / mesh_.white;
      share = share * passed;
      if (largest(share) < least_visible_share) return light;
      hit = rays_.first_hit({}, direction, hit->beyond(), HUGE_VALF);
    }
    return light + share * (sum(mesh_.sky) > 0 ? mesh_.sky / mesh_.white : background);
  }

 private:
  /// What a face shows, and the share that it passes.
  [[nodiscard]] std::pair<Rgb, Rgb> layer_at(const RayScene::Hit& hit, Vector32 direction) const {
    const std::uint32_t face = front_.faces[hit.triangle];
    const auto [a, b, c] = mesh_.faces[face];
    const std::vector<Rgb>& lights = mesh_.shown_light();
    const Rgb light = lights[a] * (1 - hit.u - hit.v) + lights[b] * hit.u + lights[c] * hit.v;
    const std::uint32_t paint = mesh_.style_of(face).paint;
    if (paint == LitMesh::no_paint) return {light, {}};
    const std::array<Vector, 3> corners = corners_of(mesh_, mesh_.faces[face]);
    const Vector32 normal =
        unit(cross(corners[1] - corners[0], corners[2] - corners[0])).as<float>();
    const Mixture mixture =
        paints_.at(paint, footprint_of({mesh_.places[a], mesh_.places[b], mesh_.places[c]},
                                       gradients_of(corners), normal,
                                       {direction, hit.distance, spread_}, hit.u, hit.v));
    return {light * mixture.reflected.as<float>(),
            passed_by(mixture.material(), normal, direction)};
  }

  const LitMesh& mesh_;
  FrontFaces front_;
  RayScene rays_;
  FilteredSurfaces paints_;
  std::array<Vector32, 2> spread_;
};

}  // namespace

float white_for(const LitMesh& mesh, const Camera& camera, Isa isa) {
  constexpr int width = 64;
  constexpr int height = 36;
  const FrontFaces front(mesh, camera.position);
  const RayScene rays(front.corners, isa);
  const PixelRays pixel_rays(camera, width, height);
  std::vector<float> levels;
  for (int pixel = 0; pixel < width * height; ++pixel) {
    const int row = pixel / width;
    const Vector32 direction = pixel_rays.through(pixel % width + 0.5, row + 0.5).as<float>();
    auto hit = rays.first_hit({}, direction, 0, HUGE_VALF);
    for (int layer = 0;
         hit && mesh.style_of(front.faces[hit->triangle]).is_faint && layer < most_layers; ++layer)
      hit = rays.first_hit({}, direction, hit->beyond(), HUGE_VALF);
    if (!hit) continue;
    const float level = largest(mesh.radiosity[mesh.faces[front.faces[hit->triangle]][0]]);
    if (std::isnormal(level)) levels.push_back(level);
  }
  if (levels.size() < width) return mesh.white;
  std::ranges::sort(levels);
  const float white = 1.5F * levels[levels.size() * 85 / 100];
  // It takes over by degrees, or noise could tip a picture from one exposure to the other.
  const float stops = std::log2(white / mesh.white);
  const float share =
      std::clamp(stops > 0 ? (stops - 0.5F) / 0.5F : (-stops - 0.9F) / 0.4F, 0.0F, 1.0F);
  return mesh.white * std::exp2(share * stops);
}

void write_preview(const std::filesystem::path& path, const LitMesh& mesh, const Camera& camera,
                   int width, int height, Isa isa, Threads& threads) {
  TESSARUN_EXPECTS(width > 0 && height > 0);
  const PixelRays pixel_rays(camera, width, height);
  const Sight sight(mesh, camera.position, pixel_rays, isa);
  image::ColourImage picture{width, height, {}};
  picture.pixels.resize(std::size_t{3} * width * height);
  threads.run(height, [&](int y, int /*thread*/) {
    std::size_t next = std::size_t{3} * width * y;
    for (int x = 0; x < width; x += pixels_per_packet) {
      RTCRayHit16 packet = packet_at(pixel_rays, x, y);
      sight.rays().intersect(packet, RayScene::Rays::coherent);
      for (int pixel = 0; pixel < std::min(pixels_per_packet, width - x); ++pixel) {
        // Averaged after the tone curve, or the edges of lamps would stay jagged.
        Rgb total;
        for (int sample = 0; sample < samples_per_pixel; ++sample) {
          total += toned(sight.light_along(packet, pixel * samples_per_pixel + sample));
        }
        for (int channel = 0; channel < 3; ++channel) {
          picture.pixels[next++] = image::srgb_byte(total[channel] / samples_per_pixel);
        }
      }
    }
  });
  write_file(path, image::encode_png(picture));
}

}  // namespace tessarun::scene
