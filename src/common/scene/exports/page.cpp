#include <fmt/core.h>

#include "common/page/form.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
#include "common/scene/materials/portable_image.hpp"
#include "common/scene/vector_json.hpp"
#include "common/text/errors.hpp"
#include "embedded/page_html.hpp"
#include "embedded/page_main_js.hpp"
#include "embedded/page_model_js.hpp"
#include "embedded/page_surface_js.hpp"
#include "embedded/page_walker_js.hpp"
#include "embedded/three_js.hpp"

namespace tessarun::scene {
namespace {

/// The mesh's paints, as the page holds them.
struct PagePaints {
  std::vector<Json> descriptions;
  std::string image_elements;
  std::vector<std::uint32_t> by_face;
  std::vector<std::array<float, 2>> points;  ///< By vertex, in its paint's image.

  explicit PagePaints(const LitMesh& mesh) : points(mesh.places.size()) {
    for (const Surface& paint : mesh.paints) descriptions.push_back(description_of(paint));
    for (std::size_t face = 0; face < mesh.styles.size() && !mesh.paints.empty(); ++face) {
      const std::uint32_t paint = by_face.emplace_back(mesh.styles[face].paint);
      if (paint == LitMesh::no_paint) continue;
      for (const std::uint32_t vertex : mesh.faces[face])
        points[vertex] = main_point_of(mesh.paints[paint], mesh.places[vertex]);
    }
  }

 private:
  Json description_of(const Surface& paint) {
    Json::Members members;
    if (paint.transmittance)
      members.emplace_back("transmittance", json_of(paint.transmittance->as<double>()));
    if (paint.alpha) members.emplace_back("alpha", double{*paint.alpha});
    if (paint.alpha_cutoff) members.emplace_back("cutoff", double{*paint.alpha_cutoff});
    const Texture& texture = main_texture_of(paint);
    if (!texture.file) return Json::object(members);
    const auto [entry, is_new] = images_.try_emplace(image_key_of(paint), images_.size());
    if (is_new) {
      const auto [bytes, media_type] = portable_image_of(paint);
      image_elements += fmt::format("<img alt=\"\" src=\"data:{};base64,{}\">\n", media_type,
                                    page::base64_of(bytes));
    }
    members.emplace_back("image", entry->second);
    members.emplace_back("wraps", Json::array({static_cast<int>(texture.wraps[0]),
                                               static_cast<int>(texture.wraps[1])}));
    members.emplace_back("isBlocky", texture.is_blocky);
    return Json::object(members);
  }

  std::map<ImageKey, std::size_t> images_;
};

std::string description_of(const LitMesh& mesh, std::string_view title, const Camera& start,
                           Vector origin, const PagePaints& paints) {
  std::vector<Json> objects;
  objects.reserve(mesh.objects.size());
  for (const LitMesh::Object& object : mesh.objects) {
    objects.push_back(Json::object({{"name", object.name}, {"faceCount", object.face_count}}));
  }
  const Json camera =
      Json::object({{"position", json_of(upright(start.position - origin, mesh.up))},
                    {"forward", json_of(upright(basis_of(start).forward, mesh.up))},
                    {"fov", start.vertical_fov_degrees}});
  const Json description = Json::object({{"title", title},
                                         {"white", double{mesh.white}},
                                         {"sky", json_of(mesh.sky.as<double>())},
                                         {"camera", camera},
                                         {"paints", Json::array(paints.descriptions)},
                                         {"objects", Json::array(objects)}});
  return page::script_text(description);
}

}  // namespace

bool can_write_page() { return !embedded::three_js.empty(); }

void write_page(const std::filesystem::path& path, const LitMesh& mesh, std::string_view title,
                const Camera& start) {
  if (!can_write_page()) {
    throw InputError(path,
                     "this build cannot write HTML pages; install libjs-three and build again");
  }
  const Vector origin = bounds_of(mesh).centre();
  std::vector<Vector32> positions;
  positions.reserve(mesh.positions.size());
  for (const Vector position : mesh.positions) {
    positions.push_back(upright(position - origin, mesh.up).as<float>());
  }
  const PagePaints paints(mesh);
  page::write_filled(path, embedded::page_html,
                     {{"description", description_of(mesh, title, start, origin, paints)},
                      {"positions", page::base64_of(binary_of(positions))},
                      {"radiosity", page::base64_of(binary_of(mesh.radiosity))},
                      {"illuminance", page::base64_of(binary_of(mesh.illuminance))},
                      {"paint-light", page::base64_of(binary_of(mesh.paint_light))},
                      {"points", page::base64_of(binary_of(paints.points))},
                      {"face-paints", page::base64_of(binary_of(paints.by_face))},
                      {"images", paints.image_elements},
                      {"faces", page::base64_of(binary_of(mesh.faces))},
                      {"three.js", embedded::three_js},
                      {"model.js", embedded::page_model_js},
                      {"surface.js", embedded::page_surface_js},
                      {"walker.js", embedded::page_walker_js},
                      {"main.js", embedded::page_main_js}});
}

}  // namespace tessarun::scene
