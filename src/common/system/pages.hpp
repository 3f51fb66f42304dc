#pragma once

#include <cstddef>
#include <cstdint>

namespace tessarun {

/// Zeroed, page-aligned memory that costs nothing until it is touched. Throws std::bad_alloc.
class Pages {
 public:
  explicit Pages(std::size_t bytes);
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages();

  [[nodiscard]] std::uint8_t* data() const { return data_; }

 private:
  std::size_t bytes_;
  std::uint8_t* data_;
};

}  // namespace tessarun
