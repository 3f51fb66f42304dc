#include "common/text/text.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <charconv>
#include <cmath>
#include <vector>

#include "common/text/errors.hpp"

namespace tessarun {
namespace {

/// Escapes the bytes of control characters, of those above `highest_kept`, and all that are no
/// UTF-8.
std::string escaped(std::string_view text, char32_t highest_kept) {
  std::string result;
  while (!text.empty()) {
    const char* next = text.begin();
    const char32_t code = boost::locale::utf::utf_traits<char>::decode(next, text.end());
    const bool is_kept = code >= ' ' && code <= highest_kept && (code < 0x7f || code >= 0xa0);
    if (is_kept) {
      result.append(text.begin(), next);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(is_kept ? next - text.begin() : 1);
  }
  return result;
}

}  // namespace

std::string printable(std::string_view text) { return escaped(text, 0x10ffff); }

std::string quoted_word(std::string_view word) {
  constexpr std::size_t longest = 24;
  return "'" + escaped(word.substr(0, longest), '~') + (word.size() > longest ? "...'" : "'");
}

std::string_view start_of_text(std::string_view text, const std::string& file) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(file, "this is UTF-16 or binary data; save it as plain text in UTF-8");
  }
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string some_of(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 12);
  std::string text = names.empty() ? "none" : "";
  for (std::size_t index = 0; index < shown; ++index)
    text += fmt::format("{}'{}'", index == 0 ? "" : ", ", printable(names[index]));
  return shown == names.size() ? text : fmt::format("{} and {} more", text, names.size() - shown);
}

std::string as_typed(const std::vector<std::string>& words) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("%+,-./:=@_").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  std::string text;
  for (const std::string& word : words) {
    if (!text.empty()) text += ' ';
    text += !word.empty() && std::ranges::all_of(word, is_plain)
                ? word
                : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string with_si_prefix(double value) {
  if (value < 999.5) return fmt::format("{:.0f}", value);
  double scaled = value;
  for (const char prefix : std::string_view("kMGTPE")) {
    scaled /= 1000;
    const int decimals = static_cast<int>(scaled < 99.95) + static_cast<int>(scaled < 9.995);
    if (scaled < 999.5) return fmt::format("{:.{}f} {}", scaled, decimals, prefix);
  }
  return fmt::format("{:.2e}", value);
}

std::string size_text(std::uint64_t bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 999.5; ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, units.at(unit));
}

std::string duration_text(double seconds) {
  constexpr double day = 24 * 3600;
  constexpr double year = 365.25 * day;
  if (seconds < 1) return fmt::format("{:.3f} s", seconds);
  if (seconds < 60) return fmt::format("{:.2f} s", seconds);
  if (seconds >= year) return fmt::format("{:.3g} years", seconds / year);
  if (seconds >= 2 * day) return fmt::format("{:.3g} days", seconds / day);
  const auto whole = static_cast<int>(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@'") == 0 ? "\"'" : "\"";
  for (const char letter : printable(text)) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<double> parse_amount(std::string_view text) {
  const std::optional<double> value = parse_number(text);
  return value && !std::signbit(*value) ? value : std::nullopt;
}

std::optional<double> parse_duration(std::string_view text) {
  if (const auto seconds = parse_amount(text)) return seconds;

  std::optional<double> days;
  if (const auto dash = text.find('-'); dash != std::string_view::npos) {
    days = parse_amount(text.substr(0, dash));
    if (!days) return std::nullopt;
    text.remove_prefix(dash + 1);
  }
  std::vector<double> parts;
  for (std::size_t colon = 0; colon != std::string_view::npos; text.remove_prefix(colon + 1)) {
    colon = text.find(':');
    const auto part = parse_amount(text.substr(0, colon));
    if (!part || parts.size() == 3) return std::nullopt;
    parts.push_back(*part);
  }
  if (days) parts.resize(3);  // After days, the parts start with hours.
  double seconds = 0;
  for (const double part : parts) seconds = seconds * 60 + part;
  return seconds + days.value_or(0) * 24 * 3600;
}

}  // namespace tessarun
