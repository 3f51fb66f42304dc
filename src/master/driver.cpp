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

}  // namespace tessarun::master
