#include "common/system/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace tessarun {

Pages::Pages(std::size_t bytes) : bytes_(bytes) {
  void* const start =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  madvise(start, bytes, MADV_HUGEPAGE);
  data_ = static_cast<std::uint8_t*>(start);
}

void Pages::resize(std::size_t bytes) {
#ifdef __SANITIZE_THREAD__
  // TSan does not see mremap, so it would take the next owner of the old address for a race.
  Pages copy(bytes);
  std::copy_n(data_, std::min(bytes, bytes_), copy.data_);
  swap(copy);
#else
  void* const start = mremap(data_, bytes_, bytes, MREMAP_MAYMOVE);
  if (start == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  data_ = static_cast<std::uint8_t*>(start);
  bytes_ = bytes;
#endif
}

Pages::~Pages() { munmap(data_, bytes_); }

}  // namespace tessarun
