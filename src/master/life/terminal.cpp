#include "master/life/terminal.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <iostream>

namespace tessarun::master {
namespace {

constexpr int text_lines = 2;

constexpr char control(char letter) { return static_cast<char>(letter & 0x1f); }

/// Of xterm's 256: black, then its ramp of 24 greys.
int colour_of(std::uint8_t shade) { return shade == 0 ? 16 : 232 + shade * 23 / 255; }

}  // namespace

bool Terminal::is_available() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

Terminal::Terminal() { take_over(); }

Terminal::~Terminal() { restore(); }

// The alternate screen, no cursor and no wrapping. Keys raise no signals, so none can skip
// restore().
void Terminal::take_over() {
  tcgetattr(STDIN_FILENO, &original_);
  termios raw = original_;
  cfmakeraw(&raw);
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  std::cerr << "\033[?1049h\033[?25l\033[?7l";
}

void Terminal::restore() const {
  std::cerr << "\033[0m\033[?7h\033[?25h\033[?1049l";
  tcsetattr(STDIN_FILENO, TCSANOW, &original_);
}

std::pair<int, int> Terminal::size_px() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) size = {24, 80, 0, 0};
  return {size.ws_col, 2 * std::max(1, size.ws_row - text_lines)};
}

void Terminal::show(const image::GreyImage& image, std::string_view status, std::string_view help) {
  std::string screen = "\033[H";
  std::pair<int, int> pen{-1, -1};
  for (int y = 0; y < image.height; y += 2) {
    for (int x = 0; x < image.width; ++x) {
      const std::pair colours{colour_of(image.pixels[y * image.width + x]),
                              colour_of(image.pixels[(y + 1) * image.width + x])};
      if (colours != pen)
        screen += fmt::format("\033[38;5;{};48;5;{}m", colours.first, colours.second);
      pen = colours;
      screen += colours.first == colours.second ? " " : "▀";
    }
    screen += "\r\n";
  }
  std::cerr << fmt::format("{}\033[0m\033[K{}\r\n\033[J{}", screen, status, help);
}

std::string Terminal::keys(double seconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, static_cast<int>(std::ceil(1000 * std::max(seconds, 0.0)))) <= 0) return "";
  std::array<char, 256> buffer{};
  const auto count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count <= 0) return "q";

  std::string keys;
  for (std::string_view typed(buffer.data(), count); !typed.empty(); typed.remove_prefix(1)) {
    if (typed.size() >= 3 && typed[0] == '\033' && typed[2] >= 'A' && typed[2] <= 'D') {
      keys += "kjlh"[typed[2] - 'A'];
      typed.remove_prefix(2);
    } else if (typed[0] == control('z')) {
      restore();
      kill(0, SIGTSTP);  // The whole job, as the terminal would.
      take_over();
    } else {
      keys += typed[0] == control('c') || typed[0] == control('\\') ? 'q' : typed[0];
    }
  }
  return keys;
}

}  // namespace tessarun::master
