#include <fmt/core.h>

#include "common/life/notation.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

/// A width or height, as in 40*+1.
struct SideText {
  Coord size = 0;
  bool is_reversed = false;
  std::optional<Coord> shift;
};

std::optional<SideText> side_from(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_of("*+-"), text.size());
  const auto size = digits == 0 ? 0 : integer_within(text.substr(0, digits), 0, longest_side);
  if (!size) return std::nullopt;
  SideText side{*size, text.substr(digits).starts_with('*')};
  text.remove_prefix(digits + (side.is_reversed ? 1 : 0));
  if (text.empty()) return side;
  const auto shift = integer_within(text.substr(1), 0, longest_side);
  if (!shift || text.find_first_of("+-") != 0) return std::nullopt;
  side.shift = text.front() == '-' ? -*shift : *shift;
  return side;
}

/// Empty if Golly has such a grid.
std::string_view fault_of(char kind, const SideText& x, const SideText& y) {
  const bool is_shifted = x.shift || y.shift;
  if (kind != 'k' && (x.is_reversed || y.is_reversed)) return "only a Klein bottle takes a *";
  if (x.is_reversed && y.is_reversed) return "a Klein bottle has one *";
  if (is_shifted && kind != 't' && kind != 'k') return "only a torus or a Klein bottle is shifted";
  if (x.shift && y.shift) return "only one pair of edges can be shifted";
  if (kind == 'k' && ((x.shift && !x.is_reversed) || (y.shift && !y.is_reversed)))
    return "the shift of a Klein bottle follows its *";
  if ((x.size == 0 || y.size == 0) && (is_shifted || (kind != 't' && kind != 'p')))
    return "it cannot have an infinite side";
  return kind == 's' && x.size != y.size ? "a sphere is as high as it is wide" : "";
}

Grid grid_of(char kind, const SideText& x, const SideText& y) {
  Grid grid = Grid::with(kind == 'p' ? Edge::dead : Edge::wrap, x.size, y.size);
  if (kind == 'k') grid.join = x.is_reversed ? Join::reversed_x : Join::reversed_y;
  if (kind == 'c') grid.join = Join::cross;
  if (kind == 's') grid.join = Join::sphere;
  // Any shift of a Klein bottle is the same as one of 0 or 1 with the pattern moved.
  const auto shift_of = [kind](const SideText& side) -> Coord {
    const Coord shift = side.shift ? *side.shift % side.size : 0;
    if (kind != 'k') return shift;
    return shift != 0 && side.size % 2 == 0 ? 1 : 0;
  };
  grid.shift_x = shift_of(x);
  grid.shift_y = shift_of(y);
  return grid;
}

}  // namespace

Grid parse_grid(std::string_view text) {
  const auto colon = text.find(':');
  if (colon == std::string_view::npos || colon + 1 == text.size()) return {};
  const std::string suffix = lower_case(text.substr(colon + 1));
  const std::string_view sides = std::string_view(suffix).substr(1);
  const auto comma = sides.find(',');
  const auto x = side_from(sides.substr(0, comma));
  const bool is_square = comma == std::string_view::npos || comma + 1 == sides.size();
  const auto y = is_square && x ? SideText{x->size} : side_from(sides.substr(comma + 1));
  if (!x || !y || suffix.find_first_of("tpkcs") != 0) {
    throw InputError(fmt::format(
        "the grid {} is unknown; the grids are :TW,H (a torus), :PW,H (dead edges), :KW*,H (a "
        "Klein bottle), :CW,H (a cross-surface) and :SW (a sphere), with sides up to {}",
        quoted_word(text.substr(colon)), longest_side));
  }
  const std::string_view fault = fault_of(suffix.front(), *x, *y);
  if (!fault.empty())
    throw InputError(
        fmt::format("the grid {} is wrong: {}", quoted_word(text.substr(colon)), fault));
  return grid_of(suffix.front(), *x, *y);
}

std::string grid_suffix(const Grid& grid) {
  if (grid.edge() == Edge::open) return "";
  if (grid.join == Join::sphere && grid.x.size == grid.y.size)
    return fmt::format(":S{}", grid.x.size);
  const auto side = [&](const Axis& axis, Join reversal, Coord shift) {
    return fmt::format("{}{}{}", axis.size, grid.join == reversal ? "*" : "",
                       shift == 0 ? "" : fmt::format("{:+}", shift));
  };
  const char kind = grid.edge() == Edge::wrap ? "TKKCS"[static_cast<int>(grid.join)] : 'P';
  return fmt::format(":{}{},{}", kind, side(grid.x, Join::reversed_x, grid.shift_x),
                     side(grid.y, Join::reversed_y, grid.shift_y));
}

std::string_view name_of(Edge edge) {
  constexpr std::array<std::string_view, 4> names{"open", "torus", "dead", "frozen"};
  return names.at(static_cast<std::size_t>(edge));
}

}  // namespace tessarun::life
