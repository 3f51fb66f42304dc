#include "common/scene/files/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/io/files.hpp"
#include "common/scene/files/obj/material_library.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace {

// Within this size, vertices can be counted in an int.
constexpr std::size_t largest_obj_bytes = UINT32_MAX - 1;
constexpr std::array<std::string_view, 5> irrelevant_keywords{"vp", "s", "l", "p", "mg"};

/// Faces in a row under the same names.
struct FaceRun {
  std::optional<std::string> object;
  std::string group;
  std::optional<Statement> material;
  std::size_t end_face = 0;
};

/// Faces are built once all is read, since they may name vertices and materials that come later.
class ObjReader {
 public:
  ObjReader(const std::filesystem::path& file, const Reading& reading)
      : file_(file), builder_(file, reading) {
    const Bytes text = read_file(file, largest_obj_bytes);
    Statement statement;
    for (StatementReader reader(text, file); reader.read(statement);) add(statement);
    if (highest_.index > std::ssize(vertices_))
      refuse_index(std::to_string(highest_.index), highest_.line);
  }

  Scene finish() && {
    MaterialLibrary library(file_, libraries_, builder_);
    const bool has_tints = decode_tints();
    builder_.reserve(indices_.size() - std::min(2 * face_sizes_.size(), indices_.size()));
    std::size_t first = 0;
    for (std::size_t face = 0; const FaceRun& run : runs_) {
      if (face == run.end_face) continue;
      // Any `o` takes the naming away from `g`.
      std::string object = runs_.back().object ? run.object.value_or("") : run.group;
      if (object.empty()) object = "default";
      builder_.select_object(object);
      const auto material = run.material ? library.use(*run.material) : std::nullopt;
      if (has_tints && material)
        builder_.note("materials took the place of vertex colours, in", object);
      if (!has_tints && !material)
        builder_.note("faces without a material are mid grey, in", object);
      const std::uint32_t surface = material ? *material : plain_surface(has_tints);
      const bool is_tinted = has_tints && !material;
      for (; face < run.end_face; first += face_sizes_[face++])
        build_face(std::span(indices_).subspan(first, face_sizes_[face]), surface, is_tinted);
    }
    return std::move(builder_).finish();
  }

 private:
  std::uint32_t plain_surface(bool has_tints) {
    if (!plain_)
      plain_ = builder_.add_surface(has_tints ? Surface{.colour = {1, 1, 1}} : Surface{});
    return *plain_;
  }

  /// Scanners write sRGB, from 0 to 1 or to 255. Returns whether every vertex has a colour.
  bool decode_tints() {
    if (tints_.size() != vertices_.size() || builder_.rules() == Rules::first) return false;
    const bool are_bytes =
        std::ranges::any_of(tints_, [](Rgb tint) { return largest(tint) > 1.5F; });
    const auto linear = [&](float level) {
      return static_cast<float>(
          linear_of_srgb()[std::lround(std::min(are_bytes ? level : 255 * level, 255.0F))]);
    };
    for (Rgb& tint : tints_) tint = {linear(tint.x), linear(tint.y), linear(tint.z)};
    return true;
  }

  void build_face(std::span<const std::array<int, 3>> indices, std::uint32_t surface,
                  bool is_tinted) {
    auto& [corners, places, normals, tints] = latest_face_;
    tints.clear();
    corners.clear();
    places.clear();
    normals.clear();
    for (const auto& [vertex, place, normal] : indices) {
      corners.push_back(vertices_[vertex - 1]);
      if (is_tinted) tints.push_back({tints_[vertex - 1]});
      if (place > 0 && place <= std::ssize(places_)) places.push_back(places_[place - 1]);
      if (normal > 0 && normal <= std::ssize(normals_)) normals.push_back(normals_[normal - 1]);
    }
    if (places.size() < corners.size() || !builder_.surface(surface).is_textured()) places.clear();
    if (normals.size() < corners.size()) normals.clear();
    builder_.add_face(corners, surface, {.places = places, .tints = tints, .normals = normals});
  }

  void add(const Statement& statement) {
    const std::string_view keyword = statement.keyword;
    if (keyword == "v") {
      add_vertex(statement);
    } else if (keyword == "vt") {
      const Vector32 place = numbers_in(statement).as<float>();
      places_.push_back({place.x, place.y});
    } else if (keyword == "vn") {
      normals_.push_back(numbers_in(statement));
    } else if (keyword == "f" || keyword == "fo") {
      add_face(statement);
    } else if (keyword == "o") {
      start_run().object = statement.name();
    } else if (keyword == "g") {
      start_run().group = statement.name();
    } else if (keyword == "usemtl") {
      start_run().material = statement;
    } else if (keyword == "mtllib") {
      libraries_.push_back(statement);
    } else if (std::ranges::count(irrelevant_keywords, keyword) == 0) {
      builder_.note("only polygons are read, so these statements were skipped", keyword);
    }
  }

  FaceRun& start_run() { return runs_.emplace_back(runs_.back()); }

  void add_vertex(const Statement& statement) {
    const auto words = statement.words();
    const auto coordinate = [&](std::size_t axis) {
      if (axis == words.size()) {
        throw InputError(file_, statement.line,
                         "a vertex needs three numbers; add the rest, or export the model again");
      }
      const double value = require_number(words[axis], file_, statement.line);
      if (std::abs(value) <= largest_coordinate) return value;
      throw InputError(
          file_, statement.line,
          fmt::format(
              "{} is so large that areas overflow; scale the model to within {:g} of the origin",
              quoted_word(words[axis]), largest_coordinate));
    };
    vertices_.push_back({coordinate(0), coordinate(1), coordinate(2)});
    if (words.size() < 6) return;
    const auto level = [&](std::size_t index) {
      const double value = parse_number(words[index]).value_or(0);
      return static_cast<float>(value > 0 ? std::min(value, 255.0) : 0);
    };
    tints_.push_back({level(3), level(4), level(5)});
  }

  /// Exporters write `nan` for what they could not unwrap, which is no reason to refuse a model.
  static Vector numbers_in(const Statement& statement) {
    const auto words = statement.words();
    const auto coordinate = [&](std::size_t axis) {
      const double value = axis < words.size() ? parse_number(words[axis]).value_or(0) : 0;
      return std::abs(value) <= largest_coordinate ? value : 0;
    };
    return {coordinate(0), coordinate(1), coordinate(2)};
  }

  // For words such as `3/7/2`. They are too short for memchr to pay.
  static std::string_view before_slash(std::string_view word) {
    return {word.begin(), std::ranges::find(word, '/')};
  }
  static std::string_view after_slash(std::string_view word) {
    return word.substr(std::min(before_slash(word).size() + 1, word.size()));
  }

  /// 0 if it names none.
  static int index_in(std::string_view word, std::size_t count_so_far) {
    if (word.empty()) return 0;
    const auto so_far = static_cast<int>(count_so_far);
    const int index = integer_within(before_slash(word), -so_far, INT32_MAX).value_or(0);
    return index >= 0 ? index : so_far + 1 + index;
  }

  void add_face(const Statement& statement) {
    const auto words = statement.words();
    if (words.size() < 3) {
      throw InputError(file_, statement.line,
                       "a face needs three vertices or more; add the rest, or delete the line");
    }
    const auto so_far = static_cast<int>(vertices_.size());
    for (std::string_view word : words) {
      word.remove_prefix(word.starts_with('+') ? 1 : 0);
      const int index = integer_within(before_slash(word), -so_far, INT32_MAX).value_or(0);
      if (index == 0) refuse_index(word, statement.line);
      if (index > highest_.index) highest_ = {.index = index, .line = statement.line};
      const std::string_view place = after_slash(word);
      indices_.push_back({index > 0 ? index : so_far + 1 + index, index_in(place, places_.size()),
                          index_in(after_slash(place), normals_.size())});
    }
    face_sizes_.push_back(static_cast<int>(words.size()));
    ++runs_.back().end_face;
  }

  [[noreturn]] void refuse_index(std::string_view word, std::size_t line) const {
    throw InputError(file_, line,
                     fmt::format("{} is not a vertex index, as the file's {} vertices count from "
                                 "1, or back from -1; correct it, or export the model again",
                                 quoted_word(word), vertices_.size()));
  }

  std::filesystem::path file_;
  SceneBuilder builder_;
  std::vector<Vector> vertices_;
  std::vector<Rgb> tints_;
  std::vector<Place> places_;
  std::vector<Vector> normals_;
  std::vector<std::array<int, 3>> indices_;  ///< Of a vertex, a place and a normal, from 1.
  std::vector<int> face_sizes_;
  std::vector<FaceRun> runs_{1};
  std::vector<Statement> libraries_;
  std::optional<std::uint32_t> plain_;
  struct {
    int index = 0;
    std::size_t line = 0;
  } highest_;
  struct {
    std::vector<Vector> corners;
    std::vector<Place> places;
    std::vector<Vector> normals;
    std::vector<Rgba> tints;
  } latest_face_;  ///< Kept for its memory.
};

}  // namespace

Scene read_obj(const std::filesystem::path& path, const Reading& reading) {
  return ObjReader(path, reading).finish();
}

}  // namespace tessarun::scene
