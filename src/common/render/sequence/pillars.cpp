#include <functional>
#include <numbers>

#include "common/math/random.hpp"
#include "common/render/sequence/render_scene.hpp"

namespace tessarun::render {
namespace {

constexpr double pi = std::numbers::pi;
constexpr int pillars_across = 10;
constexpr double bay = 6;  // Metres between pillars.
constexpr double court = pillars_across * bay;
constexpr double pillar_height = 8;

enum Stone : std::uint32_t { pale_tile, dark_tile, marble, sandstone, bronze };

class CourtBuilder {
 public:
  scene::Scene scene{.materials = {{{0.75F, 0.72F, 0.66F}},
                                   {{0.32F, 0.33F, 0.36F}},
                                   {{0.85F, 0.84F, 0.8F}},
                                   {{0.74F, 0.6F, 0.44F}},
                                   {{0.7F, 0.5F, 0.22F}}},
                     .objects = {"pillars"}};

  void quad(Vector a, Vector b, Vector c, Vector d, Stone stone) {
    scene.triangles.push_back({{a, b, c}, stone});
    scene.triangles.push_back({{a, c, d}, stone});
  }

  /// The surface of `point(u, v)`, for both from 0 to 1.
  void sheet(int columns, int rows, Stone stone,
             const std::function<Vector(double, double)>& point) {
    std::vector<Vector> points;
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column < columns; ++column)
        points.push_back(point(1.0 * column / columns, 1.0 * row / rows));
    }
    const auto at = [&](int column, int row) { return points[row * columns + column % columns]; };
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        quad(at(column, row), at(column, row + 1), at(column + 1, row + 1), at(column + 1, row),
             stone);
      }
    }
  }

  void block(Vector centre, Vector half, Stone stone) {
    std::array axes{Vector{half.x, 0, 0}, Vector{0, half.y, 0}, Vector{0, 0, half.z}};
    for (int turn = 0; turn < 3; ++turn) {
      for (const double side : {-1.0, 1.0}) {
        const Vector middle = centre + axes[0] * side;
        const Vector u = axes[1] * side;
        quad(middle - u - axes[2], middle + u - axes[2], middle + u + axes[2], middle - u + axes[2],
             stone);
      }
      axes = {axes[1], axes[2], axes[0]};
    }
  }

  void floor() {
    constexpr int tiles = 30;
    constexpr double side = court / tiles;
    for (int row = 0; row < tiles; ++row) {
      for (int column = 0; column < tiles; ++column) {
        const Vector at{column * side - court / 2, 0, row * side - court / 2};
        quad(at, at + Vector{0, 0, side}, at + Vector{side, 0, side}, at + Vector{side, 0, 0},
             (row + column) % 2 == 0 ? pale_tile : dark_tile);
      }
    }
  }

  void pillar(Vector foot, double height, bool is_twisted) {
    const Stone stone = is_twisted ? marble : sandstone;
    block(foot + Vector{0, 0.2, 0}, {0.85, 0.2, 0.85}, stone);
    block(foot + Vector{0, height - 0.15, 0}, {0.8, 0.15, 0.8}, stone);
    sheet(is_twisted ? 36 : 16, is_twisted ? 36 : 4, stone, [&](double u, double v) {
      const double ribs = is_twisted ? 0.05 * std::cos(2 * pi * (4 * u + 4 * v)) : 0;
      const double radius = 0.6 - 0.14 * v * v + ribs;
      return foot + Vector{radius * std::cos(2 * pi * u), 0.4 + (height - 0.7) * v,
                           radius * std::sin(2 * pi * u)};
    });
  }

  /// A trefoil knot on a plinth.
  void sculpture(Vector foot) {
    block(foot + Vector{0, 0.4, 0}, {0.7, 0.4, 0.7}, marble);
    const auto spine = [](double along) {
      const double angle = 2 * pi * along;
      return Vector{std::sin(angle) + 2 * std::sin(2 * angle),
                    std::cos(angle) - 2 * std::cos(2 * angle), -std::sin(3 * angle)} *
             0.5;
    };
    sheet(12, 96, bronze, [&](double u, double v) {
      const Vector ahead = unit(spine(v + 1e-3) - spine(v - 1e-3));
      const Vector side = unit(cross(ahead, Vector{0, 0, 1}));
      return foot + Vector{0, 2.45, 0} + spine(v) +
             (side * std::cos(2 * pi * u) + cross(side, ahead) * std::sin(2 * pi * u)) * 0.2;
    });
  }
};

}  // namespace

scene::Scene pillars() {
  CourtBuilder builder;
  builder.scene.triangles.reserve(110'000);
  builder.floor();
  KeyedRandom random(1);
  for (int row = 0; row < pillars_across; ++row) {
    for (int column = 0; column < pillars_across; ++column) {
      const Vector foot{(column + 0.5) * bay - court / 2, 0, (row + 0.5) * bay - court / 2};
      const bool is_in_nave = column == 4 || column == 5;
      const bool bears_beam = is_in_nave || row == 0 || row == pillars_across - 1;
      builder.pillar(foot,
                     bears_beam ? pillar_height : pillar_height * (0.35 + 0.6 * random.unit()),
                     is_in_nave);
      if (is_in_nave)
        builder.block(foot + Vector{0, pillar_height + 0.3, 0}, {0.6, 0.3, bay / 2}, marble);
      if (bears_beam && !is_in_nave)
        builder.block(foot + Vector{0, pillar_height + 0.3, 0}, {bay / 2, 0.3, 0.6}, sandstone);
      if (column % 3 == 1 && row % 2 == 0) builder.sculpture(foot + Vector{bay / 2, 0, bay / 2});
    }
  }
  return std::move(builder.scene);
}

}  // namespace tessarun::render
