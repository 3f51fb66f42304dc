#include <map>

#include "common/life/census/apgcode.hpp"

namespace tessarun::life::census {

std::string_view common_name(std::string_view code, const Rule& rule) {
  // As in Stephen Silver's Life Lexicon.
  static const std::map<std::string_view, std::string_view> conways{
      {"xs4_33", "block"},
  };
  if (code == exploding_code) return "a soup that explodes";
  if (code == unsettled_code) return "a soup that did not settle";
  if (code == bound_code) return "cells that need the board's edges";
  if (code.starts_with(linear_growth_prefix)) return "a soup that grows for ever";
  const auto found = conways.find(code);
  // A still life looks the same under any rule that keeps it.
  const bool applies =
      rule == Rule{} || code.starts_with("xs") || code == "xp2_7" || code == "xq4_153";
  return found != conways.end() && applies ? found->second : "";
}

}  // namespace tessarun::life::census
