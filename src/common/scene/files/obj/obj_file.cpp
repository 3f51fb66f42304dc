#include "common/scene/files/obj/obj_file.hpp"

#include <tiny_obj_loader.h>

#include <sstream>

#include "common/scene/files/obj/material_library.hpp"
#include "common/scene/files/obj/obj_text.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace {

/// Faces in a row that have the same `o` and `usemtl`, given as indices into ObjText::names.
struct FaceRun {
  std::optional<std::size_t> object;
  std::optional<std::size_t> material;
  std::vector<int> sizes;
  std::vector<int> vertex_numbers;
};

struct Polygons {
  std::vector<Vector> vertices;
  std::vector<FaceRun> runs{1};

  FaceRun& start_run() {
    return runs.emplace_back(FaceRun{runs.back().object, runs.back().material, {}, {}});
  }
};

/// Through the callbacks, which triangulate nothing and take faces of over 255 corners.
Polygons parse_polygons(std::string plain, const std::filesystem::path& path) {
  using Real = tinyobj::real_t;
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* polygons, Real x, Real y, Real z, Real /*weight*/) {
    static_cast<Polygons*>(polygons)->vertices.push_back({x, y, z});
  };
  callbacks.index_cb = [](void* polygons, tinyobj::index_t* corners, int count) {
    FaceRun& run = static_cast<Polygons*>(polygons)->runs.back();
    run.sizes.push_back(count);
    for (const auto& corner : std::span(corners, count)) {
      run.vertex_numbers.push_back(corner.vertex_index);
    }
  };
  callbacks.object_cb = [](void* polygons, const char* name) {
    static_cast<Polygons*>(polygons)->start_run().object = std::stoul(name);
  };
  callbacks.usemtl_cb = [](void* polygons, const char* name, int /*material*/) {
    static_cast<Polygons*>(polygons)->start_run().material = std::stoul(name);
  };
  Polygons polygons;
  std::istringstream stream(std::move(plain));
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &polygons, nullptr, nullptr, &error)) {
    throw InputError(path, printable(error) + "; export the model again");
  }
  return polygons;
}

void add_faces(const FaceRun& run, const std::vector<Vector>& vertices, std::uint32_t material,
               SceneBuilder& builder) {
  std::vector<Vector> corners;
  auto number = run.vertex_numbers.begin();
  for (const int size : run.sizes) {
    corners.resize(size);
    for (Vector& corner : corners) corner = vertices.at(*number++ - 1);
    builder.add_face(corners, material);
  }
}

}  // namespace

Scene read_obj(const std::filesystem::path& path) {
  SceneBuilder builder(path);
  ObjText text = checked_obj_text(path, builder);
  MaterialLibrary library(path, text.libraries, builder);
  const Polygons polygons = parse_polygons(std::move(text.plain), path);

  std::optional<std::uint32_t> grey;
  for (const FaceRun& run : polygons.runs) {
    if (run.sizes.empty()) continue;
    std::string object = run.object ? text.names[*run.object].name() : "";
    if (object.empty()) object = "default";
    builder.select_object(object);

    auto material = run.material ? library.use(text.names[*run.material]) : std::nullopt;
    if (!material) {
      if (!grey) grey = builder.add_material({mid_grey, {}, 0}, "");
      material = grey;
      builder.note("faces without a material are mid grey, in", object);
    }
    add_faces(run, polygons.vertices, material.value_or(0), builder);
  }
  return std::move(builder).finish();
}

}  // namespace tessarun::scene
