#include "master/app/version.hpp"

namespace tessarun::master {

std::string_view version() { return TESSARUN_VERSION; }

std::string_view commit() { return TESSARUN_COMMIT; }

std::string_view compiler() {
#ifdef __clang__
  return "Clang " __clang_version__;
#else
  return "GCC " __VERSION__;
#endif
}

}  // namespace tessarun::master
