#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tessarun {

/// A JSON value, held as its text. Unlike a tree of machine numbers it can hold a count of any
/// length, and it keeps nlohmann-json's header out of the drivers. Converts implicitly.
class Json {
 public:
  using Members = std::vector<std::pair<std::string, Json>>;

  // NOLINTBEGIN(google-explicit-constructor)
  Json() = default;
  Json(bool value) : text_(value ? "true" : "false") {}
  Json(std::integral auto value) : text_(std::to_string(value)) {}
  Json(double value);
  Json(std::string_view value);  ///< Text that is not UTF-8 is made printable().
  Json(const std::string& value) : Json(std::string_view(value)) {}
  Json(const char* value) : Json(std::string_view(value)) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] static Json integer(std::string decimal_digits);
  [[nodiscard]] static Json object(const Members& members);
  [[nodiscard]] static Json array(const std::vector<Json>& items);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static Json verbatim(std::string text);

  std::string text_ = "null";
};

}  // namespace tessarun
