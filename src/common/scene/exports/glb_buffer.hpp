#pragma once

#include <vector>

#include "common/scene/binary.hpp"
#include "common/text/json.hpp"

namespace tessarun::scene {

/// A GLB file's one buffer, with the views and accessors that describe it.
class GlbBuffer {
 public:
  [[nodiscard]] const Bytes& bytes() const { return bytes_; }

  /// Returns the view's index.
  std::size_t add_view(std::string_view data, Json::Members members = {}) {
    members.emplace_back("buffer", 0);
    members.emplace_back("byteOffset", bytes_.size());
    members.emplace_back("byteLength", data.size());
    views_.push_back(Json::object(members));
    bytes_.append(data).resize((bytes_.size() + 3) / 4 * 4);
    return views_.size() - 1;
  }

  /// Of indices, or of vectors of two or three floats. Returns the accessor's index.
  template <class Value>
  std::size_t add_accessor(const std::vector<Value>& values, Json::Members members = {}) {
    constexpr int gl_unsigned_int = 5125;
    constexpr int gl_float = 5126;
    constexpr int gl_array_buffer = 34962;
    constexpr int gl_element_array_buffer = 34963;
    constexpr bool is_index = std::is_integral_v<Value>;
    members.emplace_back(
        "bufferView", add_view(binary_of(values),
                               {{"target", is_index ? gl_element_array_buffer : gl_array_buffer}}));
    members.emplace_back("componentType", is_index ? gl_unsigned_int : gl_float);
    members.emplace_back("type", std::array{"SCALAR", "VEC2", "VEC3"}[sizeof(Value) / 4 - 1]);
    members.emplace_back("count", values.size());
    accessors_.push_back(Json::object(members));
    return accessors_.size() - 1;
  }

  void describe_in(Json::Members& document) const {
    if (bytes_.empty()) return;  // glTF allows no empty list.
    document.emplace_back("accessors", Json::array(accessors_));
    document.emplace_back("bufferViews", Json::array(views_));
    document.emplace_back("buffers", Json::array({Json::object({{"byteLength", bytes_.size()}})}));
  }

 private:
  Bytes bytes_;
  std::vector<Json> accessors_;
  std::vector<Json> views_;
};

}  // namespace tessarun::scene
