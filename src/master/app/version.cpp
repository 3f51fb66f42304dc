#include "master/app/version.hpp"

namespace tessarun::master {

std::string_view version() { return TESSARUN_VERSION; }

std::string_view commit() { return TESSARUN_COMMIT; }

}  // namespace tessarun::master
