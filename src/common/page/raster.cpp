#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "common/page/drawing.hpp"
#include "common/text/text.hpp"
#include "embedded/font.hpp"

namespace tessarun::page {
namespace {

constexpr double zoom = 1.5;
constexpr int samples_a_side = 4;

bool is_inside(const std::array<Point, 4>& corners, Point point) {
  std::array<bool, 2> has_side{};
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Point edge = corners[(index + 1) % corners.size()] - corners[index];
    const Point way = point - corners[index];
    const double turn = edge.x * way.y - edge.y * way.x;
    if (turn != 0) has_side[turn > 0 ? 1 : 0] = true;
  }
  return has_side[0] != has_side[1];
}

class Rasteriser {
 public:
  Rasteriser(int width, int height)
      : image_{width, height, std::vector<std::uint8_t>(std::size_t{3} * width * height, 255)} {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
    library_.reset(library);
    if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(embedded::font.data()),
                           std::ssize(embedded::font), 0, &face_) != 0)
      throw std::runtime_error("the font that was built in cannot be read");
  }

  void draw(const Drawing& drawing, Point corner) {
    for (Drawing::Shape shape : drawing.shapes) {
      for (Point& point : shape.corners) {
        point = (point + corner) * zoom;
        if (shape.is_box) point = {std::round(point.x), std::round(point.y)};
      }
      fill(shape);
    }
    for (const Drawing::Text& text : drawing.texts) write(text, (text.baseline + corner) * zoom);
  }

  [[nodiscard]] image::ColourImage finish() && { return std::move(image_); }

 private:
  void blend(int x, int y, Colour colour, double coverage) {
    if (x < 0 || y < 0 || x >= image_.width || y >= image_.height) return;
    std::uint8_t* pixel = &image_.pixels[3 * (static_cast<std::size_t>(y) * image_.width + x)];
    for (const std::uint8_t channel : colour) {
      *pixel = static_cast<std::uint8_t>(std::lround(std::lerp(*pixel, channel, coverage)));
      ++pixel;
    }
  }

  void fill(const Drawing::Shape& shape) {
    const auto [left, right] = std::ranges::minmax(shape.corners, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(shape.corners, {}, &Point::y);
    const int side = shape.is_box ? 1 : samples_a_side;
    for (auto y = static_cast<int>(top.y); y < bottom.y; ++y) {
      for (auto x = static_cast<int>(left.x); x < right.x; ++x) {
        double inside = 0;
        for (int sample = 0; sample < side * side; ++sample) {
          const std::div_t place = std::div(sample, side);
          inside += is_inside(shape.corners,
                              {x + (place.rem + 0.5) / side, y + (place.quot + 0.5) / side})
                        ? 1
                        : 0;
        }
        if (inside > 0) blend(x, y, shape.colour, inside / (side * side));
      }
    }
  }

  void write(const Drawing::Text& text, Point pen) {
    FT_Set_Char_Size(face_, 0, std::lround(64 * zoom * text.size), 72, 72);
    const std::u32string letters = boost::locale::conv::utf_to_utf<char32_t>(printable(text.words));
    const auto load = [&](char32_t letter) {
      FT_Load_Char(face_, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT);
      return static_cast<double>(face_->glyph->advance.x) / 64;
    };
    for (const char32_t letter : letters) pen.x -= load(letter) * static_cast<int>(text.anchor) / 2;
    for (const char32_t letter : letters) {
      const double advance = load(letter);
      const FT_Bitmap& bitmap = face_->glyph->bitmap;
      const int left = static_cast<int>(std::lround(pen.x)) + face_->glyph->bitmap_left;
      const int top = static_cast<int>(std::lround(pen.y)) - face_->glyph->bitmap_top;
      for (int y = 0; y < static_cast<int>(bitmap.rows); ++y) {
        for (int x = 0; x < static_cast<int>(bitmap.width); ++x)
          blend(left + x, top + y, ink, bitmap.buffer[y * bitmap.pitch + x] / 255.0);
      }
      pen.x += advance;
    }
  }

  image::ColourImage image_;
  std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library_{nullptr, FT_Done_FreeType};
  FT_Face face_ = nullptr;  ///< The library owns it.
};

}  // namespace

bool can_rasterise() { return !embedded::font.empty(); }

image::ColourImage rasterised(std::span<const Drawing> drawings) {
  double height = 0;
  for (const Drawing& drawing : drawings) height += drawing.height;
  Rasteriser rasteriser(static_cast<int>(drawings.front().width * zoom),
                        static_cast<int>(height * zoom));
  Point corner;
  for (const Drawing& drawing : drawings) {
    rasteriser.draw(drawing, corner);
    corner.y += drawing.height;
  }
  return std::move(rasteriser).finish();
}

}  // namespace tessarun::page
