#include "common/page/drawing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <cmath>

#include "common/text/text.hpp"

namespace tessarun::page {

void Drawing::line(Point from, Point to, double thickness, Colour colour) {
  const Point way = to - from;
  const double length = std::hypot(way.x, way.y);
  if (length == 0) return;
  const Point ahead = way * (thickness / 2 / length);
  const Point side{ahead.y, -ahead.x};
  shapes.push_back(
      {{from - ahead + side, to + ahead + side, to + ahead - side, from - ahead - side}, colour});
}

void Drawing::place(const Drawing& other, Point corner) {
  height = std::max(height, corner.y + other.height);
  for (const Shape& shape : other.shapes) {
    for (Point& point : shapes.emplace_back(shape).corners) point = point + corner;
  }
  for (const Text& label : other.texts)
    texts.emplace_back(label).baseline = label.baseline + corner;
}

std::string markup_text(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(printable(text));
}

std::string svg_of(const Drawing& drawing) {
  std::string svg = fmt::format(R"(<svg viewBox="0 0 {:.0f} {:.0f}" fill="#{:02x}">)",
                                drawing.width, drawing.height, fmt::join(ink, ""));
  for (const auto& [corners, colour, is_box, tip] : drawing.shapes) {
    svg += fmt::format(R"(<path fill="#{:02x}"{} d="M)", fmt::join(colour, ""),
                       is_box ? R"( shape-rendering="crispEdges")" : "");
    for (const auto [x, y] : corners) svg += fmt::format(" {:.2f} {:.2f}", x, y);
    svg += tip.empty() ? "z\"/>" : "z\"><title>" + markup_text(tip) + "</title></path>";
  }
  for (const auto& [baseline, words, size, anchor] : drawing.texts) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" font-size="{}" text-anchor="{}">{}</text>)",
                       baseline.x, baseline.y, size,
                       std::array{"start", "middle", "end"}[static_cast<int>(anchor)],
                       markup_text(words));
  }
  return svg + "</svg>\n";
}

}  // namespace tessarun::page
