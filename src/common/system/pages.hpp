#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace tessarun {

/// Zeroed, page-aligned memory that costs nothing until it is touched. Throws std::bad_alloc.
class Pages {
 public:
  explicit Pages(std::size_t bytes);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] std::uint8_t* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  /// Keeps the content without copying it, but perhaps at another address.
  void resize(std::size_t bytes);
  void swap(Pages& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(data_, other.data_);
  }

 private:
  std::size_t bytes_;
  std::uint8_t* data_;
};

/// An array in Pages, of items that are valid when zeroed.
template <class Item>
class PagedArray {
 public:
  explicit PagedArray(std::size_t size) : pages_(size * sizeof(Item)) {}

  [[nodiscard]] Item* data() const { return reinterpret_cast<Item*>(pages_.data()); }
  [[nodiscard]] Item& operator[](std::size_t index) const { return data()[index]; }
  [[nodiscard]] std::size_t size() const { return pages_.size() / sizeof(Item); }
  void resize(std::size_t size) { pages_.resize(size * sizeof(Item)); }
  void swap(PagedArray& other) noexcept { pages_.swap(other.pages_); }

 private:
  Pages pages_;
};

/// Advises that this range is to come in huge pages, and its first `wanted_bytes` now. Each is
/// quicker than a fault for every page.
void prepare_memory(void* start, std::size_t bytes, std::size_t wanted_bytes);

/// Has the memory for `count` items ready. If it must move them, it makes room for thrice as many,
/// of which all but the rest of a huge page takes no memory until it is filled.
template <class Item>
void make_room(std::vector<Item>& items, std::size_t count) {
  if (count <= items.size()) return;
  if (count <= items.capacity())
    return prepare_memory(items.data() + items.size(), 0, (count - items.size()) * sizeof(Item));
  std::vector<Item> larger;
  larger.reserve(3 * count);
  prepare_memory(larger.data(), larger.capacity() * sizeof(Item), count * sizeof(Item));
  larger.assign(items.begin(), items.end());
  items.swap(larger);
}

}  // namespace tessarun
