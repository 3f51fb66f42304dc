#include "common/system/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>

namespace tessarun {

void prepare_memory(void* start, std::size_t bytes, std::size_t wanted_bytes) {
  const auto advise = [start](std::size_t length, std::size_t page, int advice) {
    void* first = start;
    if (std::align(page, page, first, length) != nullptr)
      madvise(first, length / page * page, advice);
  };
  advise(bytes, std::size_t{2} << 20, MADV_HUGEPAGE);
  // MADV_POPULATE_WRITE, which older headers lack. Kernels before 5.14 refuse it, and no harm is
  // done.
  constexpr int populate = 23;
  advise(wanted_bytes, 4096, populate);
}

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
