#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tessarun {

/// With control characters spelt as \xNN, so that users' text cannot forge lines or steer a
/// terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// A word from a user's file, for a message: quoted, cut short, and with all but ASCII as \xNN.
[[nodiscard]] std::string quoted_word(std::string_view word);

[[nodiscard]] std::string lower_case(std::string_view text);

/// "1 task", "2 tasks".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

/// Three digits and an SI prefix: "950", "1.20 G".
[[nodiscard]] std::string with_si_prefix(double value);

/// "0.42 s", "3 min 05 s", "2 h 10 min", "4.2 days", "3e+21 years".
[[nodiscard]] std::string duration_text(double seconds);

/// Reads seconds ("90", "0.5") or one of Slurm's forms: M:S, H:M:S, D-H, D-H:M, D-H:M:S.
[[nodiscard]] std::optional<double> parse_duration(std::string_view text);

}  // namespace tessarun
