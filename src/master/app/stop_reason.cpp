#include "master/app/stop_reason.hpp"

#include "common/io/files.hpp"
#include "common/system/machine.hpp"

namespace tessarun::master {

std::string_view stop_reason_of(Ending ending) {
  switch (ending) {
    case Ending::signal:
      return "signal";
    case Ending::time_limit:
      return "time-limit";
    case Ending::memory_limit:
      return "memory-limit";
    case Ending::failure:
      return "failure";
    default:
      return "";
  }
}

void record_status(std::string_view word) {
  if (const auto path = environment_variable("TESSARUN_STATUS_FILE"))
    write_file(*path, std::string(word) + "\n");
}

}  // namespace tessarun::master
