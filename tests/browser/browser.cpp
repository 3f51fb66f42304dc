#include "browser/browser.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "common/io/files.hpp"
#include "support/pictures.hpp"

namespace tessarun::test {

std::array<int, 3> Shown::pixel(int right, int down) const {
  const int first =
      3 * ((screenshot.height / 2 + down) * screenshot.width + screenshot.width / 2 + right);
  const auto& levels = screenshot.pixels;
  return {levels.at(first), levels.at(first + 1), levels.at(first + 2)};
}

std::string Shown::inside(std::string_view id) const {
  const std::size_t start = document.find('>', document.find(fmt::format("id=\"{}\"", id))) + 1;
  return document.substr(start, document.find("</", start) - start);
}

void BrowserTest::SetUp() {
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "chromium is missing";
}

Shown BrowserTest::show(const std::string& page, std::string_view fragment,
                        std::string_view actions) const {
  const std::string played =
      scratch.file("played.html", read_file(page) + fmt::format("<script>{}</script>", actions));
  const std::string command = fmt::format(
      "cd '{}' && timeout 100 chromium --headless --no-sandbox --use-angle=swiftshader "
      "--enable-unsafe-swiftshader --disable-background-networking --disable-component-update "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=800,600 "
      "--virtual-time-budget=2000 --screenshot=shot.png --dump-dom 'file://{}#{}' "
      ">document.html 2>errors.txt",
      scratch.path(), played, fragment);
  // NOLINTNEXTLINE(bugprone-command-processor)
  EXPECT_EQ(std::system(command.c_str()), 0) << read_file(scratch.path("errors.txt"));
  return {image::decode_colour_png(read_file(scratch.path("shot.png"))),
          read_file(scratch.path("document.html"))};
}

}  // namespace tessarun::test
