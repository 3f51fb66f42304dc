#include "common/text/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <iostream>

#include "common/text/text.hpp"

namespace tessarun {

// Kept out of spdlog's registry, which all ranks would share in a simulated cluster.
Log::Log()
    : logger_(std::make_unique<spdlog::logger>("tessarun",
                                               std::make_shared<spdlog::sinks::stderr_sink_mt>())) {
  logger_->set_pattern("%l: %v");
}

Log::~Log() = default;

void Log::be_quiet() { logger_->set_level(spdlog::level::warn); }

void Log::show_times() { logger_->set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v"); }

void Log::info(std::string_view message) {
  erase_live_line();
  logger_->log(spdlog::level::info, printable(message));
}

void Log::warn(std::string_view message) {
  erase_live_line();
  logger_->log(spdlog::level::warn, printable(message));
}

void Log::error(std::string_view message) {
  erase_live_line();
  logger_->log(spdlog::level::err, printable(message));
}

// Wrapping is off while the line is written, since a wrapped line could not be overwritten.
void Log::show_live_line(std::string_view text) {
  std::cerr << "\r\033[K\033[?7l" + printable(text) + "\033[?7h";
  has_live_line_ = true;
}

void Log::erase_live_line() {
  if (has_live_line_) std::cerr << "\r\033[K";
  has_live_line_ = false;
}

}  // namespace tessarun
