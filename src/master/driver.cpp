#include "master/driver.hpp"

#include <system_error>

namespace tessarun::master {

void Outcome::try_to_write(const std::function<void()>& write) {
  try {
    write();
  } catch (const std::system_error& error) {
    failures.emplace_back(error.what());
  }
}

void Outcome::write_output(std::string label, const std::filesystem::path& path,
                           const std::function<void()>& write) {
  if (path.empty()) return;
  try_to_write([&] {
    write();
    summary.emplace_back(std::move(label), path.string());
  });
}

}  // namespace tessarun::master
