#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "common/io/files.hpp"
#include "common/math/random.hpp"
#include "common/scene/files/polygon.hpp"
#include "common/scene/files/scene_file.hpp"
#include "common/scene/materials/image.hpp"
#include "support/scene_checks.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using scene::Rgb;
using scene::Scene;
using scene::Vector;
using testing::ElementsAre;

constexpr std::string_view rectangle = "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\n";

class ObjFile : public testing::Test {
 protected:
  void write(std::string_view name, std::string_view content) const {
    static_cast<void>(scratch_.file(name, content));
  }
  [[nodiscard]] Scene read(std::string_view text, std::string_view name = "s.obj") const {
    return scene::read_scene(scratch_.file(name, text));
  }
  [[nodiscard]] Scene read_after_rectangle(std::string_view text) const {
    return read(fmt::format("{}{}", rectangle, text));
  }
  [[nodiscard]] Scene read_with_material(std::string_view statements) const {
    write("s.mtl", fmt::format("newmtl m\n{}\nnewmtl unused\nKd 255 nan -1\n", statements));
    return read_after_rectangle("mtllib s.mtl\nusemtl m\nf 1 2 3\n");
  }

 private:
  Scratch scratch_;
};

// In sRGB, 188 of 255 is 0.503.
TEST_F(ObjFile, AScansVertexColoursAreItsReflectance) {
  for (const char* colour : {"1 0.737255 0", "255 188 0 255"}) {
    const Scene scene = read(fmt::format("v 0 0 0 {0}\nv 1 0 0 {0}\nv 0 1 0 {0}\nf 1 2 3", colour));
    EXPECT_THAT(material_of(scene, 0).reflectance, is_near(Rgb{1, 0.5028865F, 0})) << colour;
    EXPECT_THAT(scene.notes, testing::IsEmpty());
  }
}

TEST_F(ObjFile, ReadsEveryWayOfWritingTheSameFace) {
  for (const char* text : {
           "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nf 1 2 3 4",
           "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 2 3 0\r\nv 0 3 0\r\nf 1 2 \\\r\n 3 4\r\n",
           "v 0 0 0\rv 2 0 0\rv 2 3 0\rv 0 3 0\rf -4 -3 -2 -1\rv 9 9 9\r",
           "# C:\\\nv 0 0 0 1\n\tv\t+2. 0 .0 1 0 0\nv .2E1 3e0 -0 # x\nv 0 3 0\nf 1 2 3 4#y\n",
           "f 1/1/1 2//1 3/1 4\nvt 0 0\nvn 0 0 1\nv 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\nl 1 2\np 1\n",
           "v 0 0 0\nv 2 0 0\nv 2 3 0\nv 0 3 0\ns off\nf 1 2 2 3 4 1\n",
       }) {
    const Scene scene = read(text);
    EXPECT_EQ(scene.triangles.size(), 2U) << text;
    EXPECT_THAT(area_vector(scene), is_near(Vector{0, 0, 6})) << text;
    EXPECT_THAT(scene.objects, ElementsAre("default"));
    EXPECT_THAT(scene.notes, ElementsAre(testing::HasSubstr("mid grey")));
  }
}

TEST_F(ObjFile, GroupsNameTheObjectsOnlyWhereThereIsNoO) {
  const Scene groups = read_after_rectangle(
      "g west wall\nf 1 2 3\ng empty\ng Box #2 # x\nf 1 2 3\ng west wall\nf 1 3 4");
  EXPECT_THAT(groups.objects, ElementsAre("west wall", "Box #2"));
  EXPECT_EQ(groups.triangles.at(2).object, 0U);
  EXPECT_THAT(read_after_rectangle("g a\nf 1 2 3\no b\ng c\nf 1 2 3\n").objects,
              ElementsAre("default", "b"));
}

TEST_F(ObjFile, CountsTheFacesWithoutArea) {
  const Scene scene = read_after_rectangle("v 1 0 0\nf 1 1 2\nf 1 5 2\nf 1 2 5 1\nf 1 2 3\n");
  EXPECT_EQ(scene.triangles.size(), 1U);
  EXPECT_THAT(scene, has_note("3 zero-area faces"));
}

TEST_F(ObjFile, KeepsMillimetresAtSurveyCoordinates) {
  const Scene scene = read(
      "v 500000.001 6000000.001 9\nv 500000.003 6000000.001 9\nv 500000.001 6000000.004 9\nf 1 2 "
      "3");
  EXPECT_NEAR(area_vector(scene).z, 3e-6, 1e-10);
}

TEST_F(ObjFile, FindsLibrariesAsOtherComputersNameThem) {
  write("my paints.mtl", "newmtl red paint\r\nKd 0.75 0 0\r\n");
  write("lamps.mtl", "newmtl lamp\nKe 100 200 300\n");
  for (const char* lines :
       {"mtllib my paints.mtl lamps.mtl", R"(mtllib "my paints.mtl" .\lamps.mtl)",
        "mtllib C:\\Work\\My Paints.MTL\nmtllib lamps.mtl"}) {
    const Scene scene = read_after_rectangle(
        fmt::format("{}\nusemtl red paint\nf 1 2 3\nusemtl lamp\nf 1 3 4\n", lines));
    EXPECT_THAT(material_of(scene, 0).reflectance, is_near(Rgb{0.75F, 0, 0}));
    EXPECT_THAT(material_of(scene, 1).emission, is_near(Rgb{100, 200, 300}));
    EXPECT_EQ(material_of(scene, 1).reflectance, Rgb{});
  }
}

TEST_F(ObjFile, OneNumberIsGrey) {
  EXPECT_THAT(material_of(read_with_material("Kd 0.25")).reflectance,
              is_near(Rgb{0.25F, 0.25F, 0.25F}));
}

TEST_F(ObjFile, TellsGlassFromOpaqueMaterials) {
  for (const auto& [statements, expected] :
       std::vector<std::pair<const char*, float>>{{"d 0.25", 0.75F},
                                                  {"Tr 0.25", 0.25F},
                                                  {"Tr 1", 0},
                                                  {"Tr 1\nd 1", 0},
                                                  {"d 0.99", 0.01F},
                                                  {"illum 7\nTf 0.6", 0.6F},
                                                  {"illum 2\nTf 0.6", 0},
                                                  {"illum 4\nTf 1 1 1", 0},
                                                  {"illum 2\nKd 0.8\nPcr 0.03\nTf 1 1 1", 0.8F},
                                                  {"d 0.5\nKe 1", 0.5F}}) {
    const scene::Material material = material_of(read_with_material(statements));
    EXPECT_NEAR(material.glazing * material.transmittance.x, expected, 1e-6) << statements;
  }
  EXPECT_THAT(material_of(read_with_material("illum 7\nTf 0.9 0.1 0")).transmittance,
              is_near(Rgb{0.9F, 0.1F, 0}));
}

TEST_F(ObjFile, AMirrorReflectsItsEnergy) {
  EXPECT_FLOAT_EQ(material_of(read_with_material("Kd 0.01\nKs 0.95\nillum 5")).reflectance.x,
                  0.95F);
  EXPECT_FLOAT_EQ(material_of(read_with_material("Kd 0.01\nKs 0.5\nillum 3")).reflectance.x, 0.01F);
}

// The image is 64 pixels a side, and black but for a square of 2 whose corner is at (6, 10).
TEST_F(ObjFile, AFaceIsCutWhereItsTextureChangesAndKeepsItsTotal) {
  std::string pixels(std::size_t{64} * 64, '\0');
  for (const std::size_t row : {10, 11}) pixels.replace(64 * row + 6, 2, "\xff\xff");
  write("dot.pgm", "P5 64 64 255 " + pixels);
  for (const std::string map : {"Kd", "Ke", "d"}) {
    write("s.mtl", fmt::format("newmtl m\nKd {}\nmap_{} dot.pgm", map == "Ke" ? 0 : 1, map));
    const Scene scene = read_after_rectangle(
        "mtllib s.mtl\nusemtl m\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/-2 4/4/1\n");
    double total = 0;
    Vector centre;
    for (const scene::Triangle& piece : scene.triangles) {
      const scene::Material& material = scene.materials[piece.material];
      const double weight = length(piece.span()) / 2 * material.coverage *
                            (material.reflectance.x + material.emission.x);
      total += weight;
      centre += (piece.corners[0] + piece.corners[1] + piece.corners[2]) * (weight / 3);
    }
    EXPECT_NEAR(total, 6.0 / 1024, 0.1 * 6 / 1024) << map;
    EXPECT_LT(length(centre / total - Vector{2 * 7.0 / 64, 3 - 3 * 11.0 / 64, 0}), 0.02) << map;
    EXPECT_LT(scene.triangles.size(), 100U) << map;
  }
}

TEST_F(ObjFile, AFaceWithoutTextureCoordinatesTakesTheMeanLinearColour) {
  write("two pixels.ppm", two_pixel_image);
  const Scene scene =
      read_with_material("Kd 0.5\nmap_Kd -s 2 2 1 maps\\two pixels.ppm\nmap_Ke two pixels.ppm");
  EXPECT_THAT(material_of(scene).reflectance, is_near(two_pixel_mean / 2));
  EXPECT_THAT(material_of(scene).emission, is_near(two_pixel_mean));

  EXPECT_THAT(read_with_material("map_Kd lost.png").warnings,
              ElementsAre(testing::HasSubstr("left out: 'lost.png'")));
  EXPECT_EQ(material_of(read_with_material("map_Kd two pixels.ppm\nmap_d two pixels.ppm")).coverage,
            1);
  write("cut.ppm", two_pixel_image.substr(0, two_pixel_image.size() - 1));
  EXPECT_THAT([&] { return read_with_material("map_Kd cut.ppm"); },
              is_refused_with("cut.ppm: this texture is damaged"));
}

// Every pixel of these files is sRGB 188, which is 0.502886 in linear light.
TEST(Textures, NoStartOfAFileGivesAnotherColour) {
  const auto grey = is_near(Rgb{1, 1, 1} * 0.502886F);
  for (const char* ending : {".png", ".jpg", "-progressive.jpg", ".bmp", ".tga", "-rle.tga", ".ppm",
                             ".pgm", ".gif", ".hdr", "-rle.hdr", ".psd", ".pic"}) {
#ifndef TESSARUN_HAS_STB
    if (std::string_view(ending) == ".pic") continue;
#endif
    const Bytes whole = read_file(source_path("tests/fuzz/inputs/texture/grey") + ending);
    EXPECT_THAT(scene::Image(whole, "t").mean().colour, grey) << ending;
    int refusals = 0;
    for (std::size_t size = 0; size < whole.size(); ++size) {
      try {
        if (!scene::Image::can_decode(whole.substr(0, size))) continue;
        EXPECT_THAT(scene::Image(whole.substr(0, size), "t").mean().colour, grey)
            << ending << " cut to " << size;
      } catch (const InputError&) {
        ++refusals;
      }
    }
    EXPECT_GT(refusals, 0) << ending;
  }
}

TEST_F(ObjFile, RefusesBadGeometryNamingTheLine) {
  for (const auto& refusal : std::vector<std::pair<const char*, const char*>>{
           {"v nan 0 0", "s.obj:5: 'nan' is not a finite number"},
           {"v 0 \\\n0 0\nv 0 -inf 0", "s.obj:7: '-inf'"},
           {"v 0 0 1e999", "s.obj:5: '1e999'"},
           {"v 1,5 0 0", "write decimals with a point"},
           {"v 1 2", "s.obj:5: a vertex needs three"},
           {"v 1e200 0 0", "areas overflow"},
           {"v,1,2,3", "s.obj:5: 'v,1,2,3' is not a keyword"},
           {"f 0 1 2", "s.obj:5: '0' is not a vertex index"},
           {"f 1 2 5", "s.obj:5: '5' is not"},
           {"f 1 2 -5", "s.obj:5: '-5' is not"},
           {"f 1 2", "s.obj:5: a face needs three"},
           {"l 1 2", "there are no faces"},
           {"f 1 1 1", "no face has any area"},
           {"mtllib lost.mtl", "s.obj:5: the material file 'lost.mtl' is missing"},
           {"usemtl oak\nf 1 2 3", "s.obj:5: material 'oak' is not defined"}}) {
    EXPECT_THAT([&] { return read_after_rectangle(refusal.first); },
                is_refused_with(refusal.second));
  }
}

TEST_F(ObjFile, RefusesImpossibleMaterialsNamingTheLine) {
  for (const auto& refusal : std::vector<std::pair<const char*, const char*>>{
           {"Kd 0 1.2 0", "s.mtl:2: the reflectance Kd of material 'm' is 1.2"},
           {"Kd 200 200 200", "0-255"},
           {"Ke 1 -1 1", "s.mtl:2: the emission Ke"},
           {"Ke 1 NaN 1", "s.mtl:2: 'NaN'"},
           {"Kd 0.5 0.5", "s.mtl:2: Kd needs red, green and blue"},
           {"Kd spectral oak.rfl", "s.mtl:2: Kd needs"}}) {
    EXPECT_THAT([&] { return read_with_material(refusal.first); }, is_refused_with(refusal.second));
  }
}

TEST_F(ObjFile, RefusesOtherKindsOfFile) {
  EXPECT_THAT([&] { return read(""); }, is_refused_with("s.obj: there are no faces"));
  EXPECT_THAT([&] { return read({"\xFF\xFEv\0 \0", 6}); }, is_refused_with("UTF-16"));
  EXPECT_THAT([&] { return read("", "s.fbx"); }, is_refused_with(".obj, .gltf or .glb"));
}

/// Lays a counter-clockwise outline in a tilted plane, and expects triangles that all face its way
/// and add up to `area`.
void expect_covered(std::vector<Vector> outline, double area, KeyedRandom& random, Vector origin) {
  const Vector normal = unit(Vector{random.unit() - 0.5, random.unit() - 0.5, random.unit() - 0.5});
  const Vector across = tangent_of(normal);
  std::rotate(outline.begin(), outline.begin() + random.below(static_cast<int>(outline.size())),
              outline.end());
  for (Vector& point : outline) point = across * point.x + cross(normal, across) * point.y + origin;

  const scene::Triangulation cut = scene::triangulate(outline);
  double total = 0;
  for (const auto& [a, b, c] : cut.triangles) {
    const double part = dot(cross(outline[b] - outline[a], outline[c] - outline[a]), normal) / 2;
    ASSERT_GT(part, 0);
    total += part;
  }
  ASSERT_NEAR(total, area, 1e-6 * area);
  ASSERT_FALSE(cut.crosses_itself);
}

TEST(EarClipping, CoversSkylinesWithStraightAndRepeatedPointsAndKeyholes) {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(fmt::format("seed={}", seed));
    KeyedRandom random(seed);
    const int columns = 1 + random.below(8);
    std::vector<Vector> outline;
    double area = 0;
    for (int column = 0; column < columns; ++column) {
      const double x = 3 * column;
      outline.push_back({x, 0, 0});
      if (random.below(2) == 0) continue;
      for (const Vector step :
           {Vector{1, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}, {1, 0, 0}}) {
        outline.push_back(Vector{x, 0, 0} + step);
      }
      area -= 1;
    }
    outline.push_back({3.0 * columns, 0, 0});
    for (int column = columns; column > 0; --column) {
      const double height = 3 + random.below(3);
      outline.insert(outline.end(), {{3.0 * column, height, 0}, {3.0 * column - 3, height, 0}});
      area += 3 * height;
    }
    expect_covered(outline, area, random, seed % 2 == 0 ? Vector{} : Vector{5e5, 6e6, 100});
  }
}

TEST(EarClipping, CoversStarsUpToAHugeOne) {
  for (const int count : {4, 5, 7, 30, 300, 10'000}) {
    KeyedRandom random(count);
    std::vector<Vector> outline;
    const double step = 2 * std::numbers::pi / count;
    outline.reserve(count);
    for (int index = 0; index < count; ++index) {
      const double radius = 1 + random.unit() * std::min(5.0, 50 * step);
      outline.push_back(Vector{std::cos(index * step), std::sin(index * step), 0} * radius);
    }
    double area = 0;
    for (int index = 0; index < count; ++index) {
      area += length(outline[index]) * length(outline[(index + 1) % count]) * std::sin(step) / 2;
    }
    expect_covered(outline, area, random, {});
  }
}

TEST(EarClipping, SplitsABentQuadAndReportsOneThatCrossesItself) {
  const std::vector<Vector> bent{{0, 0, 0}, {1, 0, 0}, {1, 1, 0.3}, {0, 1, 0}};
  EXPECT_EQ(scene::triangulate(bent).triangles.size(), 2U);
  const std::vector<Vector> bow{{0, 0, 0}, {4, 0, 0}, {1, 2, 0}, {2, 2, 0}};
  EXPECT_TRUE(scene::triangulate(bow).crosses_itself);
}

}  // namespace
}  // namespace tessarun::test
