#include "support/scratch.hpp"

#include <cstdlib>
#include <fstream>

namespace tessarun::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "tessarun-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::file(std::string_view name, std::string_view content) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

}  // namespace tessarun::test
