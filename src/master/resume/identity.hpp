#pragma once

#include <fmt/format.h>

#include "common/store/sealed_file.hpp"

namespace tessarun::master {

/// All that decides a job's result and its files, as named fields in words.
class Identity {
 public:
  /// `usual` stands for the field in a checkpoint that lacks it. So a new field, whose usual value
  /// keeps the old behaviour, orphans no checkpoint.
  Identity& add(std::string name, const auto& value, std::string usual = "not given") {
    fields_.emplace_back(std::move(name), fmt::format("{}", value));
    usual_values_.push_back(std::move(usual));
    return *this;
  }

  /// For a value that is too long to show.
  Identity& add_hash(const std::string& name, std::string_view bytes);

  /// By its content, so that it may move. Throws InputError.
  Identity& add_file(const std::string& name, const std::filesystem::path& path);
  Identity& add_scene(const std::filesystem::path& scene,
                      const std::vector<std::filesystem::path>& side_files);

  [[nodiscard]] const NamedFields& fields() const { return fields_; }
  [[nodiscard]] std::uint64_t hash() const;

  /// The fields that differ, with both values. Empty if none does.
  [[nodiscard]] std::vector<std::string> differences_from(const NamedFields& stored) const;

 private:
  NamedFields fields_;
  std::vector<std::string> usual_values_;
};

}  // namespace tessarun::master
