#pragma once

#include <cstddef>
#include <string_view>

#include "common/scene/files/gltf/document.hpp"
#include "common/scene/vector.hpp"

namespace tessarun::scene::gltf {

/// Reads the elements of an accessor in place, whatever their type, stride or sparseness.
/// The document must outlive it.
class Accessor {
 public:
  /// Throws InputError if the elements overrun their buffer, or have under `least_width` numbers.
  Accessor(const Document& document, int index, int least_width);

  [[nodiscard]] std::size_t size() const { return source_->count; }
  [[nodiscard]] int width() const { return width_; }

  /// Throws InputError if `element` is out of range or the number is not finite.
  /// Requires component < width().
  [[nodiscard]] double number(std::size_t element, int component = 0) const;

  /// For normals and texture coordinates, where exporters write NaN for what they lack.
  [[nodiscard]] double number_or_zero(std::size_t element, int component) const {
    const double value = any_number(element, component);
    return std::isfinite(value) ? value : 0;
  }

  [[nodiscard]] Vector vector(std::size_t element) const {
    return {number(element, 0), number(element, 1), number(element, 2)};
  }

 private:
  struct Column {
    std::string_view bytes;
    std::size_t stride = 0;
    int type = 0;
    std::size_t count = 0;
  };

  [[nodiscard]] double any_number(std::size_t element, int component) const;
  [[nodiscard]] Column column(int view, std::size_t offset, int type, int width,
                              std::size_t count) const;
  [[nodiscard]] static double read(const Column& column, std::size_t element, int component,
                                   bool normalized);
  [[noreturn]] void refuse(const std::string& cause) const;

  const Document* document_;
  int index_;
  const spec::Accessor* source_;
  int width_;
  Column dense_;  ///< Empty where all the elements start as zero.
  Column sparse_indices_;
  Column sparse_values_;
};

}  // namespace tessarun::scene::gltf
