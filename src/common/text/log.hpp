#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace spdlog {
class logger;
}

namespace tessarun {

/// Standard error, shared by messages and one live status line. Use it from one thread.
class Log {
 public:
  Log();
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log();

  /// Shows only warnings and errors from now on.
  void be_quiet();

  /// Starts each line with the date and time from now on.
  void show_times();

  void info(std::string_view message);
  void warn(std::string_view message);
  void error(std::string_view message);

  /// Overwrites the terminal's last line. The next message erases it.
  void show_live_line(std::string_view text);
  void erase_live_line();

 private:
  std::unique_ptr<spdlog::logger> logger_;
  bool has_live_line_ = false;
};

}  // namespace tessarun
