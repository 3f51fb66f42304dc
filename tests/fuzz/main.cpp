// The entry for libFuzzer. TESSARUN_FUZZ names the sort of file; see run.sh.

#include <cstdlib>
#include <new>

#include "common/system/machine.hpp"
#include "fuzz/targets.hpp"

// As under `ulimit -v`: a reader may turn a failed allocation into a refusal.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  constexpr std::size_t largest_block = std::size_t{256} << 20;
  return bytes > largest_block ? nullptr : std::malloc(bytes);
}
void* operator new(std::size_t bytes) {
  void* const block = operator new(bytes, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string sort = tessarun::environment_variable("TESSARUN_FUZZ").value();
  static const tessarun::test::Scratch scratch;
  feed_readers(sort, {data, size}, scratch);
  return 0;
}
