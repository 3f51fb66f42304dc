#pragma once

#include <stdexcept>
#include <string>

/// States a precondition, which is checked in every build: a wrong result is worse than a failed
/// job. Inner loops use assert() instead, which the sanitized builds of the tests turn on.
#define TESSARUN_EXPECTS(...) \
  ((__VA_ARGS__) ? void() : ::tessarun::break_contract(#__VA_ARGS__, __FILE__, __LINE__))

namespace tessarun {

[[noreturn, gnu::cold]] inline void break_contract(const char* condition, const std::string& file,
                                                   int line) {
  throw std::logic_error("a fault in tessarun: " + file.substr(file.rfind('/') + 1) + ":" +
                         std::to_string(line) + " expects " + condition);
}

}  // namespace tessarun
