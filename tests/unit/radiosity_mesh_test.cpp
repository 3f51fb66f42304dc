#include <gmock/gmock.h>

#include <map>
#include <numbers>

#include "common/math/random.hpp"
#include "support/rooms.hpp"

namespace tessarun::test {
namespace {

using scene::LitMesh;

/// The closet's walls are 3 mm thick and stand on the room's floor, which runs on under them.
Rooms room_with_closet() {
  Rooms rooms;
  rooms.object("room", grey(0.7F)).room({}, {4, 2.5, 3});
  rooms.object("lamp", grey(0, 100)).quad({2.5, 2.5, 1}, {1, 0, 0}, {0, 0, 1});
  rooms.object("closet", grey(0.7F));
  rooms.box({0.5, 0, 0.7}, {0.503, 2, 1.9}).box({1.597, 0, 0.7}, {1.6, 2, 1.9});
  rooms.box({0.5, 0, 0.7}, {1.6, 2, 0.703}).box({0.5, 0, 1.897}, {1.6, 2, 1.9});
  rooms.box({0.5, 2, 0.7}, {1.6, 2.003, 1.9});
  return rooms;
}

const LitMesh& closet_mesh() {
  static const LitMesh mesh = Bake(room_with_closet(), {.accuracy = {0.05, 1024}}).mesh();
  return mesh;
}

Vector centre_of(const LitMesh& mesh, LitMesh::Face face) {
  return (mesh.positions[face[0]] + mesh.positions[face[1]] + mesh.positions[face[2]]) / 3;
}

TEST(RadiosityMesh, TheFloorIsDarkInsideAClosetAndLitRightUpToIt) {
  const LitMesh& mesh = closet_mesh();
  int inside = 0;
  int outside = 0;
  for (const LitMesh::Face& face : std::span(mesh.faces).first(mesh.objects[0].face_count)) {
    const auto [x, y, z] = centre_of(mesh, face);
    if (y > 1e-9) continue;
    const bool is_inside = x > 0.503 && x < 1.597 && z > 0.703 && z < 1.897;
    const bool is_outside = x < 0.5 || x > 1.6 || z < 0.7 || z > 1.9;
    inside += static_cast<int>(is_inside);
    outside += static_cast<int>(is_outside);
    SCOPED_TRACE(testing::Message() << "at " << x << ", " << z);
    for (const std::uint32_t vertex : face) {
      ASSERT_TRUE(!is_inside || mesh.radiosity[vertex].x == 0);
      ASSERT_TRUE(!is_outside || mesh.radiosity[vertex].x > 0.1F);
    }
  }
  EXPECT_GT(inside, 10);
  EXPECT_GT(outside, 10);
}

TEST(RadiosityMesh, NoRaySlipsThroughTheSeamsOfAWall) {
  const Vector u{0.31, 0.17, -0.23};
  const Vector v{-0.11, 0.37, 0.13};
  constexpr int side = 9;
  Rooms rooms;
  rooms.object("wall", grey(0.5, 1));
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) rooms.quad(u * column + v * row, u, v);
  }
  const Bake bake(rooms);
  const radiosity::TracedScene traced(bake.model.problem);

  // The middle quad's edges and diagonal, as the rays see them.
  KeyedRandom random(1);
  const auto number = [&random] { return static_cast<float>(random.unit()); };
  int slipped = 0;
  for (int ray = 0; ray < 100'000; ++ray) {
    const radiosity::Patch& patch = bake.model.problem.patches[side * side - 1 + ray % 2];
    const scene::Vector32 from = patch.corners[ray % 3];
    const scene::Vector32 target = from + (patch.corners[(ray + 1) % 3] - from) * number() +
                                   patch.normal * (2 * radiosity::face_shift);
    const scene::Vector32 origin =
        patch.normal * 0.4F + scene::Vector32{number(), number(), number()} * 0.2F;
    slipped += static_cast<int>(!traced.opaque().is_blocked(origin, target - origin, 0, 2));
  }
  EXPECT_EQ(slipped, 0);
}

// In a closed surface without T-junctions, every edge has a twin that runs the other way.
TEST(RadiosityMesh, AClosedSurfaceStaysFreeOfTJunctions) {
  const LitMesh& mesh = closet_mesh();
  using Edge = std::array<double, 6>;
  std::map<Edge, int> unmatched;
  for (const LitMesh::Face& face : std::span(mesh.faces).first(mesh.objects[0].face_count)) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vector from = mesh.positions[face[corner]];
      const Vector to = mesh.positions[face[(corner + 1) % 3]];
      ++unmatched[{from.x, from.y, from.z, to.x, to.y, to.z}];
      --unmatched[{to.x, to.y, to.z, from.x, from.y, from.z}];
    }
  }
  EXPECT_GT(unmatched.size(), 1000U);
  EXPECT_THAT(unmatched, testing::Each(testing::Pair(testing::_, 0)));
}

/// The mean relative error of the vertices of a floor under a square lamp, against Lambert's
/// formula for a polygon.
double error_under_a_lamp(radiosity::Accuracy accuracy) {
  const std::array<Vector, 4> lamp{{{0, 1, 0}, {1, 1, 0}, {1, 1, 1}, {0, 1, 1}}};
  Rooms rooms;
  rooms.object("floor", grey(1)).quad({-1, 0, -1}, {0, 0, 4}, {4, 0, 0});
  rooms.object("lamp", grey(0, 1)).quad(lamp[0], {1, 0, 0}, {0, 0, 1});
  const LitMesh mesh = Bake(rooms, {.accuracy = accuracy}).mesh();
  double total = 0;
  for (const LitMesh::Face& face : std::span(mesh.faces).first(mesh.objects[0].face_count)) {
    double expected = 0;
    for (int edge = 0; edge < 4; ++edge) {
      const Vector from = unit(lamp[edge] - mesh.positions[face[0]]);
      const Vector to = unit(lamp[(edge + 1) % 4] - mesh.positions[face[0]]);
      expected += std::acos(dot(from, to)) * unit(cross(to, from)).y / (2 * std::numbers::pi);
    }
    total += std::abs(mesh.radiosity[face[0]].x / expected - 1);
  }
  return total / static_cast<double>(mesh.objects[0].face_count);
}

TEST(RadiosityMesh, FollowsTheExactLightMoreCloselyAtALowerTolerance) {
  const double coarse = error_under_a_lamp({0.02, 4096});
  EXPECT_LT(coarse, 0.02);
  EXPECT_LT(error_under_a_lamp({0.006, 32768}), coarse / 2);
}

TEST(RadiosityMesh, IsFinerAtTheEdgeOfAShadow) {
  Rooms rooms;
  rooms.object("floor", grey(0.5)).quad({}, {0, 0, 1}, {1, 0, 0});
  rooms.object("awning", grey(0)).quad({-0.1, 0.3, -0.1}, {0, 0, 1.2}, {0.47, 0, 0});
  rooms.scene.lamps.push_back({{0.37, 10, 0.5}, {1000, 1000, 1000}});
  const LitMesh mesh = Bake(rooms, {{.sky = {1, 1, 1}}}).mesh();
  const auto faces_near = [&](double x) {
    return std::ranges::count_if(
        std::span(mesh.faces).first(mesh.objects[0].face_count),
        [&](LitMesh::Face face) { return std::abs(centre_of(mesh, face).x - x) < 0.02; });
  };
  EXPECT_GT(faces_near(0.37), 4 * faces_near(0.8));
}

}  // namespace
}  // namespace tessarun::test
