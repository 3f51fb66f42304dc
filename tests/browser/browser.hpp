#pragma once

#include <gmock/gmock.h>

#include "common/image/png.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {

struct Shown {
  image::ColourImage screenshot;
  std::string document;

  /// In pixels from the centre.
  [[nodiscard]] std::array<int, 3> pixel(int right, int down) const;

  /// The markup within the element that has this id, up to its first closing tag.
  [[nodiscard]] std::string inside(std::string_view id) const;
};

/// Skips where Chromium is missing.
class BrowserTest : public testing::Test {
 protected:
  void SetUp() override;

  /// Opens a page offline in a window of 800 x 600. `actions` is JavaScript that plays the user
  /// once the page has started.
  [[nodiscard]] Shown show(const std::string& page, std::string_view fragment = "",
                           std::string_view actions = "") const;

  Scratch scratch;
};

}  // namespace tessarun::test
