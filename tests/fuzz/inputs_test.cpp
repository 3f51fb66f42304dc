#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "fuzz/targets.hpp"

namespace tessarun::test {
namespace {

// The seeds are good files. Those named refused-* are findings of the fuzzer.
TEST(FuzzInputs, AreTakenOrRefusedAsTheirNamesSay) {
  int count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(source_path("tests/fuzz/inputs"))) {
    if (entry.is_directory()) continue;
    const std::filesystem::path& path = entry.path();
#ifndef TESSARUN_HAS_STB
    if (path.extension() == ".pic") continue;
#endif
    const int takers =
        feed_readers(path.parent_path().filename().string(), read_file(path), Scratch());
    const std::string name = path.filename();
    EXPECT_EQ(takers == 0, name.starts_with("refused-")) << path;
    ++count;
  }
  EXPECT_GT(count, 10);
}

}  // namespace
}  // namespace tessarun::test
