#include "common/scene/files/obj/obj_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::scene {
namespace {

constexpr std::array<std::string_view, 9> irrelevant_keywords{"vt", "vn", "vp", "s", "l",
                                                              "p",  "mg", "o",  "g"};

class ObjChecker {
 public:
  ObjChecker(std::filesystem::path file, SceneBuilder& builder)
      : file_(std::move(file)), builder_(builder) {}

  ObjText check(std::string_view text) {
    // Faces may name vertices that come later, and any `o` takes the naming away from `g`.
    Statement statement;
    for (StatementReader reader(text, file_); reader.read(statement);) {
      if (statement.keyword == "v") ++vertex_total_;
      if (statement.keyword == "o") object_keyword_ = "o";
    }
    for (StatementReader reader(text, file_); reader.read(statement);) add(statement);
    return std::move(result_);
  }

 private:
  void add(const Statement& statement) {
    const std::string& keyword = statement.keyword;
    if (keyword == "v") {
      add_vertex(statement);
    } else if (keyword == "f" || keyword == "fo") {
      add_face(statement);
    } else if (keyword == object_keyword_ || keyword == "usemtl") {
      result_.plain +=
          fmt::format("{} {}\n", keyword == "usemtl" ? "usemtl" : "o", result_.names.size());
      result_.names.push_back(statement);
    } else if (keyword == "mtllib") {
      result_.libraries.push_back(statement);
    } else if (std::ranges::count(irrelevant_keywords, keyword) == 0) {
      builder_.note("only polygons are read, so these statements were skipped", keyword);
    }
  }

  void add_vertex(const Statement& statement) {
    const auto words = statement.words();
    result_.plain += 'v';
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (axis == words.size()) {
        throw InputError(file_, statement.line,
                         "a vertex needs three numbers; add the rest, or export the model again");
      }
      if (std::abs(require_number(words[axis], file_, statement.line)) > largest_coordinate) {
        throw InputError(file_, statement.line,
                         fmt::format("{} is so large that areas overflow; scale the model to "
                                     "within {:g} of the origin",
                                     quoted_word(words[axis]), largest_coordinate));
      }
      result_.plain += ' ';
      result_.plain += words[axis];
    }
    result_.plain += '\n';
    ++vertices_so_far_;
  }

  void add_face(const Statement& statement) {
    const auto words = statement.words();
    if (words.size() < 3) {
      throw InputError(file_, statement.line,
                       "a face needs three vertices or more; add the rest, or delete the line");
    }
    result_.plain += 'f';
    for (const std::string_view word : words) {
      result_.plain += ' ';
      result_.plain += std::to_string(vertex_number(word, statement.line));
    }
    result_.plain += '\n';
  }

  [[nodiscard]] int vertex_number(std::string_view word, std::size_t line) const {
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    const int index =
        integer_within(word.substr(0, word.find('/')), -vertices_so_far_, vertex_total_)
            .value_or(0);
    if (index == 0) {
      throw InputError(file_, line,
                       fmt::format("{} is not a vertex index, as the file's {} vertices count from "
                                   "1, or back from -1; correct it, or export the model again",
                                   quoted_word(word), vertex_total_));
    }
    return index > 0 ? index : vertices_so_far_ + 1 + index;
  }

  std::filesystem::path file_;
  SceneBuilder& builder_;
  std::string_view object_keyword_ = "g";
  int vertex_total_ = 0;
  int vertices_so_far_ = 0;
  ObjText result_;
};

}  // namespace

ObjText checked_obj_text(const std::filesystem::path& file, SceneBuilder& builder) {
  // Within this size, vertices can be counted in an int, as tinyobjloader does.
  constexpr std::size_t most_bytes = std::numeric_limits<std::uint32_t>::max() - 1;
  return ObjChecker(file, builder).check(read_file(file, most_bytes));
}

}  // namespace tessarun::scene
