#include "common/page/form.hpp"
#include "common/scene/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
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

std::string description_of(const LitMesh& mesh, std::string_view title, const Camera& start,
                           Vector origin) {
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
  page::write_filled(path, embedded::page_html,
                     {{"description", description_of(mesh, title, start, origin)},
                      {"positions", page::base64_of(binary_of(positions))},
                      {"radiosity", page::base64_of(binary_of(mesh.radiosity))},
                      {"faces", page::base64_of(binary_of(mesh.faces))},
                      {"three.js", embedded::three_js},
                      {"model.js", embedded::page_model_js},
                      {"surface.js", embedded::page_surface_js},
                      {"walker.js", embedded::page_walker_js},
                      {"main.js", embedded::page_main_js}});
}

}  // namespace tessarun::scene
