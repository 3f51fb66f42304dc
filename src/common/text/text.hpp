#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tessarun {

/// With control characters and bytes that are not UTF-8 spelt as \xNN, so that users' text stays
/// distinct, and cannot forge lines or steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// A word from a user's file, for a message: quoted, cut short, and with all but ASCII as \xNN.
[[nodiscard]] std::string quoted_word(std::string_view word);

/// The first dozen names, whole, for a message: "'a', 'b' and 3 more", or "none".
[[nodiscard]] std::string some_of(const std::vector<std::string>& names);

/// Drops a UTF-8 byte-order mark. Throws InputError, naming `file`, if `text` is not text.
[[nodiscard]] std::string_view start_of_text(std::string_view text, const std::string& file);

/// A printable field of a CSV file that a spreadsheet shows as text, and never runs as a formula.
[[nodiscard]] std::string csv_text(std::string_view text);

/// For people to read or paste: quoted as a shell would need it.
[[nodiscard]] std::string as_typed(const std::vector<std::string>& words);

[[nodiscard]] std::string lower_case(std::string_view text);

/// "1 task", "2 tasks".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// Three digits and an SI prefix: "950", "1.20 G".
[[nodiscard]] std::string with_si_prefix(double value);
[[nodiscard]] inline std::string bytes_text(double bytes) { return with_si_prefix(bytes) + "B"; }

/// Three digits and a binary prefix: "16 KiB", "1.5 GiB".
[[nodiscard]] std::string size_text(std::uint64_t bytes);

/// "0.42 s", "3 min 05 s", "2 h 10 min", "4.2 days", "3e+21 years".
[[nodiscard]] std::string duration_text(double seconds);

/// Nothing unless all of `text` is a decimal integer from `lowest` to `highest`.
template <std::integral Integer>
[[nodiscard]] std::optional<Integer> integer_within(std::string_view text,
                                                    std::type_identity_t<Integer> lowest,
                                                    Integer highest) {
  Integer value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || value < lowest || value > highest) {
    return std::nullopt;
  }
  return value;
}

/// Nothing unless all of `text` is a finite number, with or without a sign.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// Nothing unless all of `text` is a finite number of 0 or more.
[[nodiscard]] std::optional<double> parse_amount(std::string_view text);

/// Reads seconds ("90", "0.5") or one of Slurm's forms: M:S, H:M:S, D-H, D-H:M, D-H:M:S.
[[nodiscard]] std::optional<double> parse_duration(std::string_view text);

}  // namespace tessarun
