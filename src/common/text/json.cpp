#include "common/text/json.hpp"

#include <nlohmann/json.hpp>

#include "common/text/text.hpp"

namespace tessarun {

Json::Json(double value) : text_(nlohmann::json(value).dump()) {}

Json::Json(std::string_view value) {
  const std::string shown = printable(value);
  try {
    // Only as ASCII are all control characters escaped.
    text_ = nlohmann::json(value).dump(-1, ' ', /*ensure_ascii=*/shown != value);
  } catch (const nlohmann::json::type_error&) {
    text_ = nlohmann::json(shown).dump();
  }
}

Json Json::verbatim(std::string text) {
  Json json;
  json.text_ = std::move(text);
  return json;
}

Json Json::integer(std::string decimal_digits) { return verbatim(std::move(decimal_digits)); }

Json Json::object(const Members& members) {
  std::string text;
  for (const auto& [name, value] : members) {
    text += (text.empty() ? "" : ", ") + Json(name).text() + ": " + value.text();
  }
  return verbatim("{" + text + "}");
}

Json Json::array(const std::vector<Json>& items) {
  std::string text;
  for (const Json& item : items) text += (text.empty() ? "" : ", ") + item.text();
  return verbatim("[" + text + "]");
}

}  // namespace tessarun
