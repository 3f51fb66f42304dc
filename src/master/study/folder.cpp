#include "master/study/folder.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master::study {

// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Layout, ranks, threads, ranks_per_node)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Point, name, layout, values, words, problem, family)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conditions, launcher, folder, binding, is_exclusive,
                                   launcher_options, latency_us, gigabits, core_speed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Study, title, started, command, conditions, points, is_weak,
                                   compares_results, repeats, warm_ups, run_limit_seconds, seed,
                                   mpirun, sbatch_options)
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr int schema = 1;
constexpr std::size_t largest_study_bytes = std::size_t{64} << 20;
constexpr int most_repeats = 1000;

std::string text_of(const Study& study) {
  nlohmann::json json = study;
  json["schema"] = schema;
  json["invocations"] = study.invocations;
  return json.dump(1) + "\n";
}

bool is_sound(const Study& study) {
  return !study.points.empty() && study.repeats >= 1 && study.repeats <= most_repeats &&
         std::ranges::all_of(study.points, [](const Point& point) {
           const auto [ranks, threads, ranks_per_node] = point.layout;
           return ranks > 0 && threads > 0 && ranks <= INT32_MAX / threads && ranks_per_node >= 0 &&
                  point.name.find('/') == std::string::npos;
         });
}

}  // namespace

std::filesystem::path Folder::file(const Run& run, Kind kind) const {
  constexpr std::array endings{".json",       ".failed",      ".job",   ".out",  ".log",
                               ".trace.json", ".cluster.xml", ".hosts", ".files"};
  return path_ / "runs" / (run.name() + endings.at(static_cast<std::size_t>(kind)));
}

std::optional<std::string> Folder::note(const Run& run, Kind kind) const {
  if (!has(run, kind)) return std::nullopt;
  const std::string text = read_file(file(run, kind));
  return text.substr(0, text.find('\n'));
}

Study Folder::read_study() const {
  if (!has_study()) throw InputError(path_, "there is no study here; name the -o of a `study run`");
  try {
    const auto json = nlohmann::json::parse(read_file(study_file(), largest_study_bytes));
    if (json.at("schema") != schema)
      throw InputError(study_file(), "a newer tessarun wrote it; use that one");
    auto study = json.get<Study>();
    study.invocations = json.value("invocations", Words{});
    if (is_sound(study)) return study;
    throw InputError(study_file(), "it is damaged: a count or a name is impossible");
  } catch (const nlohmann::json::exception& error) {
    throw InputError(study_file(), fmt::format("it is damaged: {}", error.what()));
  }
}

void Folder::write_study(const Study& study) const { write_file(study_file(), text_of(study)); }

void require_storable(const Study& study) {
  try {
    text_of(study);
  } catch (const nlohmann::json::type_error&) {
    throw InputError(
        "a word of the study, or the name of its working folder, is not UTF-8; rename it");
  }
}

}  // namespace tessarun::master::study
