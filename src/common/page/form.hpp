#pragma once

// For HTML pages that hold all their data and scripts.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "common/text/json.hpp"

namespace tessarun::page {

using Fields = std::map<std::string_view, std::string_view>;

/// Writes `form` with each {{name}} replaced by its field, which is not itself searched.
/// Throws std::system_error.
void write_filled(const std::filesystem::path& path, std::string_view form, const Fields& fields);

/// JSON without a '<', so that no text in it can end its <script> element or open a comment.
[[nodiscard]] std::string script_text(const Json& json);

[[nodiscard]] std::string base64_of(std::string_view bytes);

/// What draws a page's charts; see figures.js.
[[nodiscard]] std::string_view figures_script();

/// The style sheet of pages with tables and charts.
[[nodiscard]] std::string_view report_style();

}  // namespace tessarun::page
