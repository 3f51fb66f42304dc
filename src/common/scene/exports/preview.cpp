#include <cmath>

#include "common/image/png.hpp"
#include "common/image/srgb.hpp"
#include "common/io/files.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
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
  std::vector<LitMesh::Face> faces;
  std::vector<Corners32> corners;

  FrontFaces(const LitMesh& mesh, Vector eye) {
    for (const LitMesh::Face& face : mesh.faces) {
      const auto [a, b, c] = corners_of(mesh, face);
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

Rgb shade(const LitMesh& mesh, const FrontFaces& front, const RTCHit16& hits, int lane) {
  if (hits.primID[lane] == no_triangle)
    return sum(mesh.sky) > 0 ? toned(mesh.sky / mesh.white) : background;
  const auto [a, b, c] = front.faces[hits.primID[lane]];
  const float u = hits.u[lane];
  const float v = hits.v[lane];
  return toned((mesh.radiosity[a] * (1 - u - v) + mesh.radiosity[b] * u + mesh.radiosity[c] * v) /
               mesh.white);
}

}  // namespace

void write_preview(const std::filesystem::path& path, const LitMesh& mesh, const Camera& camera,
                   int width, int height, Isa isa) {
  TESSARUN_EXPECTS(width > 0 && height > 0);
  const FrontFaces front(mesh, camera.position);
  const RayScene rays(front.corners, isa);
  const PixelRays pixel_rays(camera, width, height);
  image::ColourImage picture{width, height, {}};
  picture.pixels.reserve(std::size_t{3} * width * height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; x += pixels_per_packet) {
      RTCRayHit16 packet = packet_at(pixel_rays, x, y);
      rays.intersect(packet, RayScene::Rays::coherent);
      for (int pixel = 0; pixel < std::min(pixels_per_packet, width - x); ++pixel) {
        // Averaged after the tone curve, or the edges of lamps would stay jagged.
        Rgb total;
        for (int sample = 0; sample < samples_per_pixel; ++sample) {
          total += shade(mesh, front, packet.hit, pixel * samples_per_pixel + sample);
        }
        for (int channel = 0; channel < 3; ++channel) {
          picture.pixels.push_back(image::srgb_byte(total[channel] / samples_per_pixel));
        }
      }
    }
  }
  write_file(path, image::encode_png(picture));
}

}  // namespace tessarun::scene
