#include "common/scene/files/gltf/accessor.hpp"

#include <fmt/format.h>
#include <boost/iterator/counting_iterator.hpp>

#include <algorithm>
#include <cassert>
#include <limits>

#include "common/scene/binary.hpp"

namespace tessarun::scene::gltf {
namespace {

using spec::size_of;

template <class Number>
double load(const char* bytes, bool normalized) {
  const auto wide = static_cast<double>(value_at<Number>(bytes));
  return normalized ? std::max(wide / std::numeric_limits<Number>::max(), -1.0) : wide;
}

}  // namespace

Accessor::Accessor(const Document& document, int index, int least_width)
    : document_(&document),
      index_(index),
      source_(&document.item(document.model().accessors, index, "accessor")),
      width_(source_->width) {
  if (width_ < least_width) refuse(fmt::format("needs {} numbers to an element", least_width));
  const auto [view, offset, type] = source_->dense;
  if (view != -1) dense_ = column(view, offset, type, width_, size());
  if (const auto& sparse = source_->sparse) {
    sparse_indices_ = column(sparse->indices.buffer_view, sparse->indices.byte_offset,
                             sparse->indices.component_type, 1, sparse->count);
    sparse_values_ =
        column(sparse->values.buffer_view, sparse->values.byte_offset, type, width_, sparse->count);
    for (std::size_t entry = 1; entry < sparse_indices_.count; ++entry) {
      if (read(sparse_indices_, entry, 0, false) <= read(sparse_indices_, entry - 1, 0, false)) {
        refuse("has sparse indices that do not increase");
      }
    }
  }
}

Accessor::Column Accessor::column(int view, std::size_t offset, int type, int width,
                                  std::size_t count) const {
  if (size_of(type) == 0) refuse(fmt::format("has the unknown component type {}", type));
  if (count == 0) return {};
  const std::string_view bytes = document_->view_bytes(view);
  const std::size_t element_size = size_of(type) * width;
  const std::size_t view_stride = document_->model().buffer_views[view].byte_stride;
  const std::size_t stride = view_stride == 0 ? element_size : view_stride;
  if (offset > bytes.size() || element_size > bytes.size() - offset ||
      count - 1 > (bytes.size() - offset - element_size) / stride) {
    refuse("runs past the end of its buffer view");
  }
  return {.bytes = bytes.substr(offset), .stride = stride, .type = type, .count = count};
}

double Accessor::read(const Column& column, std::size_t element, int component, bool normalized) {
  const char* bytes = &column.bytes[element * column.stride + component * size_of(column.type)];
  switch (column.type) {
    case spec::int8:
      return load<std::int8_t>(bytes, normalized);
    case spec::uint8:
      return load<std::uint8_t>(bytes, normalized);
    case spec::int16:
      return load<std::int16_t>(bytes, normalized);
    case spec::uint16:
      return load<std::uint16_t>(bytes, normalized);
    case spec::uint32:
      return load<std::uint32_t>(bytes, normalized);
    default:
      return load<float>(bytes, false);
  }
}

double Accessor::any_number(std::size_t element, int component) const {
  assert(component < width_);
  if (element >= size())
    refuse(fmt::format("has {} elements, but index {} is used", size(), element));
  const auto wanted = static_cast<double>(element);
  using Entry = boost::counting_iterator<std::size_t>;
  const std::size_t entry = *std::partition_point(
      Entry(0), Entry(sparse_indices_.count),
      [&](std::size_t at) { return read(sparse_indices_, at, 0, false) < wanted; });
  double value = 0;
  if (entry < sparse_indices_.count && read(sparse_indices_, entry, 0, false) == wanted) {
    value = read(sparse_values_, entry, component, source_->normalized);
  } else if (dense_.count > 0) {
    value = read(dense_, element, component, source_->normalized);
  }
  return value;
}

double Accessor::number(std::size_t element, int component) const {
  const double value = any_number(element, component);
  if (!std::isfinite(value)) refuse(fmt::format("holds NaN or infinity in element {}", element));
  return value;
}

void Accessor::refuse(const std::string& cause) const {
  document_->refuse(fmt::format("accessor {} {}", index_, cause));
}

}  // namespace tessarun::scene::gltf
