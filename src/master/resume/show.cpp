#include "master/resume/show.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {
namespace {

class FileShower final : public Driver {
 public:
  explicit FileShower(std::vector<StoredKind> kinds) : kinds_(std::move(kinds)) {}

  Options declare() override {
    return {required(input_option("file", path_, "A checkpoint, a model or a cost recording"))};
  }

  void prepare(const Job& /*job*/) override {
    const auto kind = std::ranges::find(kinds_, magic_of(path_),
                                        [](const StoredKind& one) { return one.format.magic; });
    if (kind == kinds_.end())
      throw InputError(path_,
                       "this is no checkpoint, model or cost recording that this tessarun knows");
    Unsealed file = read_sealed(path_, kind->format);
    const std::uintmax_t bytes = std::filesystem::file_size(path_);
    outcome_.result = {{"kind", file.noun}, {"version", file.version}, {"bytes", bytes}};
    outcome_.summary = {{"kind", fmt::format("{}, format {}, {}, intact", file.noun, file.version,
                                             counted(bytes, "byte"))}};
    if (const auto share =
            kind->describe == nullptr ? std::nullopt : kind->describe(file, outcome_)) {
      outcome_.result.emplace_back("share_done", *share);
      outcome_.summary.emplace_back(
          "progress",
          *share == 1 ? "finished" : fmt::format("about {:.3g}%", std::min(100 * *share, 99.9)));
    }
    Json::Members identity;
    for (const auto& [name, value] : file.fields.value_or(NamedFields{})) {
      outcome_.summary.emplace_back(identity.empty() ? "job" : "",
                                    fmt::format("{}: {}", name, value));
      identity.emplace_back(name, value);
    }
    if (file.fields) outcome_.result.emplace_back("identity", Json::object(identity));
  }

  Outcome run(const Job& /*job*/) override { return outcome_; }

 private:
  std::vector<StoredKind> kinds_;
  std::filesystem::path path_;
  Outcome outcome_;
};

}  // namespace

std::unique_ptr<Driver> make_file_shower(std::vector<StoredKind> kinds) {
  return std::make_unique<FileShower>(std::move(kinds));
}

}  // namespace tessarun::master
