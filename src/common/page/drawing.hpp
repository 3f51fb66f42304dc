// Simple figures that go to a page as SVG, and to a picture as pixels.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/image/png.hpp"

namespace tessarun::page {

/// In CSS pixels, with y down the page.
struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
};

/// sRGB.
using Colour = std::array<std::uint8_t, 3>;

inline constexpr Colour ink{0x1c, 0x20, 0x26};

struct Drawing {
  enum class Anchor : std::uint8_t { start, middle, end };

  struct Shape {
    std::array<Point, 4> corners;  ///< Convex.
    Colour colour;
    bool is_box = false;  ///< Its edges go to whole pixels, so that boxes meet without seams.
    std::string tip{};    ///< For a pointer that rests on it.
  };

  struct Text {
    Point baseline;
    std::string words;  ///< UTF-8.
    double size = 0;
    Anchor anchor = Anchor::start;
  };

  double width = 0;
  double height = 0;
  std::vector<Shape> shapes{};
  std::vector<Text> texts{};  ///< Over all the shapes.

  void box(Point low, Point high, Colour colour, std::string tip = {}) {
    shapes.push_back({{low, {high.x, low.y}, high, {low.x, high.y}}, colour, true, std::move(tip)});
  }
  void line(Point from, Point to, double thickness, Colour colour);
  void text(Point baseline, std::string words, double size, Anchor anchor = Anchor::start) {
    texts.push_back({baseline, std::move(words), size, anchor});
  }
  /// Grows downwards to hold it.
  void place(const Drawing& other, Point corner);
};

/// Users' text, for an element or an attribute.
[[nodiscard]] std::string markup_text(std::string_view text);

[[nodiscard]] std::string svg_of(const Drawing& drawing);

/// Whether the program was built with a font.
[[nodiscard]] bool can_rasterise();
/// One below the other, on white, at 1.5 pixels to one of theirs. They are equally wide.
[[nodiscard]] image::ColourImage rasterised(std::span<const Drawing> drawings);

}  // namespace tessarun::page
