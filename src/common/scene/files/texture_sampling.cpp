// Turns textured faces into pieces of even material. A face is halved across its longest edge down
// to a fixed share of its surface's area, and each of those cells takes the mean of samples from
// the R2 sequence (Roberts, 2018). On the way back up, two halves that are whole and alike merge.
// Working from the bottom finds a small lamp or hole that the means of large halves would hide.
//
// Invariant: a face's pieces together reflect, emit and pass what its texture does.

#include "common/scene/files/texture_sampling.hpp"

#include <algorithm>
#include <boost/functional/hash.hpp>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "common/scene/files/surface_sampler.hpp"

namespace tessarun::scene {
namespace {

// All surfaces share the cells, within these limits for each.
constexpr double cells_in_all = 65536;
constexpr double fewest_cells = 256;
constexpr double most_cells = 4096;

constexpr double samples_per_pixel = 4;
constexpr double most_samples = 64;
constexpr double most_samples_of_emitters = 1024;

// Halves that differ by more stay apart. Emission is relative to the brighter one's.
constexpr double step_in_reflectance = 0.15;
constexpr double step_in_emission = 0.2;
constexpr double step_in_transparency = 0.02;

struct Piece {
  std::array<Vector, 3> corners;
  std::array<Place, 3> places{};
  Mixture mixture;
};

double difference(Vector a, Vector b) { return largest(highest_of(a - b, b - a)); }

std::array<Piece, 2> halves_of(Piece piece) {
  const auto [a, b, c] = piece.corners;
  const std::array opposite{length(c - b), length(a - c), length(b - a)};
  const auto apex = std::ranges::max_element(opposite) - opposite.begin();
  std::ranges::rotate(piece.corners, piece.corners.begin() + apex);
  std::ranges::rotate(piece.places, piece.places.begin() + apex);
  std::array halves{piece, piece};
  halves[0].corners[2] = halves[1].corners[1] = (piece.corners[1] + piece.corners[2]) / 2;
  halves[0].places[2] = halves[1].places[1] = blend(piece.places, {0, 0.5, 0.5});
  return halves;
}

struct FaceCutter {
  const SurfaceSampler& sampler;
  double cell_area;
  double samples;
  Rgba tint;
  std::vector<Piece> pieces;

  void cut(Piece piece, double area) {
    const double pixels = sampler.pixels_in(piece.places);
    if (area <= cell_area || pixels == 0) {
      piece.mixture = mean_over(
          piece.places, static_cast<int>(std::min(samples, 4 + samples_per_pixel * pixels)));
      pieces.push_back(piece);
      return;
    }
    const std::size_t first = pieces.size();
    for (const Piece& half : halves_of(piece)) cut(half, area / 2);
    if (pieces.size() > first + 2 || !are_alike(pieces[first].mixture, pieces.back().mixture))
      return;
    piece.mixture.add(pieces[first].mixture, 0.5);
    piece.mixture.add(pieces.back().mixture, 0.5);
    pieces.pop_back();
    pieces.back() = piece;
  }

  [[nodiscard]] Mixture mean_over(const std::array<Place, 3>& places, int count) const {
    Mixture total;
    double u = 0.3;
    double v = 0.3;
    for (int sample = 0; sample < count; ++sample) {
      // The far half of the square is folded onto the triangle.
      const Weights weights =
          u + v > 1 ? Weights{u + v - 1, 1 - u, 1 - v} : Weights{1 - u - v, u, v};
      total.add(sampler.at(blend(places, weights), tint), 1.0 / count);
      u += 0.7548776662466927;
      v += 0.5698402909980532;
      u -= std::floor(u);
      v -= std::floor(v);
    }
    return total;
  }

  [[nodiscard]] static bool are_alike(const Mixture& a, const Mixture& b) {
    if (std::max(std::abs(a.coverage - b.coverage), std::abs(a.glazing - b.glazing)) >
        step_in_transparency)
      return false;
    return difference(a.reflected, b.reflected) <= step_in_reflectance &&
           difference(a.transmitted, b.transmitted) <= step_in_reflectance &&
           difference(a.emitted, b.emitted) <=
               step_in_emission * largest(highest_of(a.emitted, b.emitted));
  }
};

/// The scene's materials, each once.
class MaterialSet {
 public:
  explicit MaterialSet(std::vector<Material>& materials) : materials_(materials) {}

  std::uint32_t index_of(const Material& material) {
    Key key{};
    std::memcpy(key.data(), &material, sizeof key);
    const auto [entry, is_new] =
        indices_.try_emplace(key, static_cast<std::uint32_t>(materials_.size()));
    if (is_new) materials_.push_back(material);
    return entry->second;
  }

 private:
  using Key = std::array<std::uint32_t, sizeof(Material) / sizeof(std::uint32_t)>;

  std::vector<Material>& materials_;
  std::unordered_map<Key, std::uint32_t, boost::hash<Key>> indices_;
};

/// The faces all have this surface, and mappings. Each becomes its first piece, and the rest go
/// last.
void sample_faces(Scene& scene, std::span<const std::uint32_t> faces, const Surface& surface,
                  FaceCutter cutter, MaterialSet& materials) {
  std::optional<Mixture> whole;
  for (const std::uint32_t index : faces) {
    Triangle face = scene.triangles[index];
    const Mapping& mapping = scene.mappings[face.mapping];
    cutter.tint = mapping.mean_tint();
    cutter.pieces.clear();
    if (mapping.has_places) {
      cutter.cut({face.corners, mapping.places}, length(face.span()));
    } else if (surface.is_textured()) {
      if (!whole) whole = cutter.sampler.mean({});
      cutter.pieces.push_back({.corners = face.corners, .mixture = *whole});
      cutter.pieces.back().mixture.reflected = whole->reflected * cutter.tint.colour.as<double>();
      face.mapping = no_mapping;
    } else {
      cutter.pieces.push_back(
          {.corners = face.corners, .mixture = cutter.sampler.mean(cutter.tint)});
    }
    for (const Piece& piece : cutter.pieces) {
      Triangle& triangle = &piece == cutter.pieces.data() ? scene.triangles[index] = face
                                                          : scene.triangles.emplace_back(face);
      triangle.corners = piece.corners;
      triangle.material = materials.index_of(piece.mixture.material(surface));
      for (int corner = 0; corner < 3 && cutter.pieces.size() > 1; ++corner)
        triangle.normals[corner] = face.normal_at(piece.corners[corner]);
    }
  }
}

}  // namespace

void sample_textures(Scene& scene, const Reading& reading) {
  const std::vector<Surface>& surfaces = scene.surfaces;
  std::vector<std::vector<std::uint32_t>> faces(surfaces.size());
  std::vector<double> areas(surfaces.size());
  std::vector<bool> has_plain_faces(surfaces.size());
  for (std::uint32_t index = 0; index < scene.triangles.size(); ++index) {
    const Triangle& triangle = scene.triangles[index];
    if (triangle.mapping == no_mapping) {
      has_plain_faces[triangle.material] = true;
    } else if (reading.purpose == Purpose::bake || !scene.mappings[triangle.mapping].has_places) {
      faces[triangle.material].push_back(index);
      areas[triangle.material] += length(triangle.span());
    }
  }
  const auto textured = static_cast<double>(std::ranges::count_if(surfaces, &Surface::is_textured));
  const double cells = std::clamp(cells_in_all / (textured + 1), fewest_cells, most_cells);

  scene.materials.resize(surfaces.size());
  MaterialSet materials(scene.materials);
  ImageCache cache;
  for (std::size_t index = 0; index < surfaces.size(); ++index) {
    const Surface& surface = surfaces[index];
    if (reading.rules == Rules::first) {
      scene.materials[index] = SurfaceSampler(surface, cache).by_first_rules();
      continue;
    }
    if (!has_plain_faces[index] && faces[index].empty()) continue;
    const SurfaceSampler sampler(surface, cache);
    if (has_plain_faces[index]) scene.materials[index] = sampler.mean({}).material(surface);
    sample_faces(scene, faces[index], surface,
                 {.sampler = sampler,
                  .cell_area = areas[index] / cells,
                  .samples = surface.emission_map.file ? most_samples_of_emitters : most_samples},
                 materials);
  }
}

}  // namespace tessarun::scene
