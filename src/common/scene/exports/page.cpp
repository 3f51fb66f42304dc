#include <boost/algorithm/string/replace.hpp>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <map>

#include "common/base/errors.hpp"
#include "common/base/files.hpp"
#include "common/base/json.hpp"
#include "common/scene/exports/binary.hpp"
#include "common/scene/exports/exports.hpp"
#include "common/scene/exports/placement.hpp"
#include "embedded/page_html.hpp"
#include "embedded/page_main_js.hpp"
#include "embedded/page_model_js.hpp"
#include "embedded/page_surface_js.hpp"
#include "embedded/page_walker_js.hpp"
#include "embedded/three_js.hpp"

namespace tessarun::scene {
namespace {

template <class Value>
std::string base64_of(const std::vector<Value>& values) {
  static_assert(sizeof(Value) % 3 == 0, "Boost's encoder does not pad");
  using boost::archive::iterators::base64_from_binary;
  using Encoder = base64_from_binary<boost::archive::iterators::transform_width<const char*, 6, 8>>;
  const std::string_view bytes = binary_of(values);
  return {Encoder(bytes.data()), Encoder(bytes.data() + bytes.size())};
}

Json json_of(Vector vector) { return Json::array({vector.x, vector.y, vector.z}); }

/// JSON without a '<', so that no text in it can end its <script> element or open a comment.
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
  return boost::replace_all_copy(description.text(), "<", "\\u003c");
}

/// Writes `form` with each {{name}} replaced by its field, which is not itself searched.
void write_filled(OutputFile& file, std::string_view form,
                  const std::map<std::string_view, std::string_view>& fields) {
  for (auto open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const std::size_t close = form.find("}}", open);
    file.write(form.substr(0, open));
    file.write(fields.at(form.substr(open + 2, close - open - 2)));
    form.remove_prefix(close + 2);
  }
  file.write(form);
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
  OutputFile file(path);
  write_filled(file, embedded::page_html,
               {{"description", description_of(mesh, title, start, origin)},
                {"positions", base64_of(positions)},
                {"radiosity", base64_of(mesh.radiosity)},
                {"faces", base64_of(mesh.faces)},
                {"three.js", embedded::three_js},
                {"model.js", embedded::page_model_js},
                {"surface.js", embedded::page_surface_js},
                {"walker.js", embedded::page_walker_js},
                {"main.js", embedded::page_main_js}});
  file.commit();
}

}  // namespace tessarun::scene
