#include "master/radiosity/plan_report.hpp"

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/math/statistics.hpp"
#include "common/page/form.hpp"
#include "embedded/plans_html.hpp"

namespace tessarun::master {
namespace {

using page::Drawing;
using page::markup_text;

constexpr std::size_t most_sections_in_a_picture = 12;
constexpr double left_edge = 16;

/// Breaks it at blanks, for a font whose letters are a little over half its size wide on average.
void add_paragraph(Drawing& drawing, double left, std::string_view text, double size) {
  const auto most = static_cast<std::size_t>((drawing.width - left - left_edge) / (0.56 * size));
  while (!text.empty()) {
    const std::size_t end =
        text.size() <= most ? text.size() : std::min(text.rfind(' ', most), text.size());
    drawing.height += 1.5 * size;
    drawing.text({left, drawing.height - 0.4 * size}, std::string(text.substr(0, end)), size);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

Drawing heading_of(const PlanReport::Section& section) {
  constexpr std::size_t in_a_row = 4;
  Drawing drawing{PlanReport::width, 16};
  add_paragraph(drawing, left_edge, section.name, 18);
  for (std::size_t index = 0; const auto& [label, value] : section.figures) {
    if (index % in_a_row == 0) drawing.height += 48;
    const double left = left_edge + static_cast<double>(index++ % in_a_row) *
                                        (drawing.width - left_edge) / in_a_row;
    drawing.text({left, drawing.height - 32}, label, 12);
    drawing.text({left, drawing.height - 11}, value, 18);
  }
  return drawing;
}

Bytes picture_of(const PlanReport& report) {
  Drawing head{PlanReport::width, 10};
  add_paragraph(head, left_edge, report.title, 24);
  for (const auto& [label, text] : report.facts) {
    head.text({left_edge, head.height + 14.3}, label, 13);
    add_paragraph(head, 150, text, 13);
  }
  std::vector<Drawing> drawings{head};
  for (const auto& section :
       std::span(report.sections)
           .first(std::min(report.sections.size(), most_sections_in_a_picture)))
    drawings.insert(drawings.end(), {heading_of(section), section.drawing});
  Drawing foot{PlanReport::width, 6};
  if (report.sections.size() > most_sections_in_a_picture)
    add_paragraph(foot, left_edge,
                  fmt::format("These are the first {} of {} grids; the HTML page has all.",
                              most_sections_in_a_picture, report.sections.size()),
                  15);
  for (const std::string& note : report.notes) add_paragraph(foot, left_edge, note, 12);
  foot.height += 12;
  drawings.push_back(foot);
  return encode_png(page::rasterised(drawings));
}

std::string list_markup(const Outcome::Lines& lines, std::string_view kind) {
  std::string markup = fmt::format("<dl class=\"{}\">", kind);
  for (const auto& [label, text] : lines)
    markup += fmt::format("<div><dt>{}<dd>{}</div>", markup_text(label), markup_text(text));
  return markup + "</dl>\n";
}

}  // namespace

void PlanReport::write(const std::filesystem::path& path) const {
  if (extension_of(path) == ".png") return write_file(path, picture_of(*this));
  std::string body = list_markup(facts, "facts");
  for (const Section& section : sections) {
    body += fmt::format("<section><h2>{}</h2>{}{}</section>\n", markup_text(section.name),
                        list_markup(section.figures, "figures"), svg_of(section.drawing));
  }
  for (const std::string& note : notes) body += "<p class=\"note\">" + markup_text(note) + "</p>\n";
  page::write_filled(
      path, embedded::plans_html,
      {{"title", markup_text(title)}, {"style", page::report_style()}, {"body", body}});
}

Spread::Spread(const std::vector<double>& values)
    : mean(mean_of(values)),
      median(quantile_of(values, 0.5)),
      minimum(std::ranges::min(values)),
      maximum(std::ranges::max(values)),
      uniformity(mean > 0 ? minimum / mean : 0) {}

Json::Members Spread::members() const {
  return {{"mean", mean},
          {"median", median},
          {"minimum", minimum},
          {"maximum", maximum},
          {"uniformity", uniformity}};
}

Outcome::Lines Spread::lines(const std::string& unit) const {
  const auto text = [&](double value) {
    return fmt::format("{:.{}f}{}", value, value < 10 ? 2 : (value < 100 ? 1 : 0), unit);
  };
  return {{"Mean", text(mean)},
          {"Median", text(median)},
          {"Minimum", text(minimum)},
          {"Maximum", text(maximum)},
          {"Uniformity, minimum / mean", fmt::format("{:.2f}", uniformity)}};
}

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

}  // namespace tessarun::master
