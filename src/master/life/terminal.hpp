#pragma once

#include <termios.h>

#include <string>
#include <string_view>

#include "common/image/grey_image.hpp"

namespace tessarun::master {

/// The whole screen and single key presses, for as long as it lives. It draws on standard error.
class Terminal {
 public:
  [[nodiscard]] static bool is_available();

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  /// The pixels that show() has room for now: two to a character, above the lines of text.
  [[nodiscard]] static std::pair<int, int> size_px();

  static void show(const image::GreyImage& image, std::string_view status, std::string_view help);

  /// Waits up to `seconds` for keys. Arrows read as h, j, k and l. Ctrl-C, or losing the terminal,
  /// reads as q. Ctrl-Z suspends the process, with the terminal restored meanwhile.
  [[nodiscard]] std::string keys(double seconds);

 private:
  void take_over();
  void restore() const;

  termios original_{};
};

}  // namespace tessarun::master
