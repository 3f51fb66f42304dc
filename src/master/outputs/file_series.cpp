#include "master/outputs/file_series.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::master {

namespace fs = std::filesystem;

const Claim& FileSeries::claim(Outputs& outputs, const fs::path& pattern) {
  outputs.make_folder(pattern.parent_path());
  require_writable(pattern);
  return outputs.claim(pattern);
}

FileSeries::FileSeries(Outputs& outputs, Names names, const Owner& owner, Written start, Log& log)
    : names_(std::move(names)),
      claim_(claim(outputs, names_.pattern)),
      can_resume_(!owner.checkpoint.empty()) {
  for (const NamedFile& file : outputs.files()) {
    if (is_member(file.path) && is_same_file(resolved(file.path).parent_path(), folder()))
      throw InputError(file.path, "the frames in its folder take such names; name another folder");
  }
  const std::vector<fs::path> earlier = members();
  const auto note = claim_.note();
  if (exists(drafts())) {
    claim_.require_no_owner_but(owner, drafts());
  } else if (note && note->is_in_place && !earlier.empty()) {
    claim_.require_no_owner_but(owner, "the frames in " + folder().string());
  }

  for (std::uint64_t index = 0; index < start.count; ++index) {
    const fs::path draft = drafts() / name_of(index);
    const fs::path file = exists(draft) ? draft : folder() / name_of(index);
    if (!is_regular_file(file)) refuse_changed_output(file);
    count(index, hash_of(read_file(file)));
  }
  if (start.digest != 0 && start.digest != digest_) refuse_changed_output(names_.pattern);

  is_in_place_ = start.count == 0 ? earlier.empty() : !exists(drafts());
  if (!note && is_in_place_) committed_ = start.count;
  std::error_code ignored;
  if (start.count == 0) remove_all(drafts(), ignored);
  for (const fs::path& draft :
       drafts_in(folder(), [this](const auto& name) { return is_member(name); }))
    remove(draft, ignored);
  if (!is_in_place_) {
    for (const fs::path& file : earlier) {
      if (access(file.c_str(), W_OK) != 0) require_writable(file);
    }
    outputs.make_folder(drafts());
    log.info(fmt::format("the earlier frames stay until the new ones, in {}, are complete",
                         drafts().string()));
  }
  claim_.leave_note({.owner = owner, .is_in_place = is_in_place_});
}

FileSeries::~FileSeries() {
  if (!can_resume_ || count_ == 0) claim_.clear_note();
}

std::string FileSeries::name_of(std::uint64_t index) const {
  const std::string stem = names_.pattern.stem();
  return fmt::format("{}{:0{}}{}", stem.substr(0, stem.size() - 1), names_.number_of(index),
                     names_.digits, names_.pattern.extension().string());
}

bool FileSeries::is_member(const fs::path& file) const {
  return series_of(file).filename() == names_.pattern.filename() &&
         integer_within(file.stem().string().substr(names_.pattern.stem().string().size() - 1),
                        names_.number_of(0), UINT64_MAX);
}

std::vector<fs::path> FileSeries::members() const {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder())) {
    if (is_member(file)) files.push_back(file);
  }
  return files;
}

void FileSeries::count(std::uint64_t index, std::uint64_t hash) {
  digest_ += hash_of(fmt::format("{} {}", index, hash));
  ++count_;
}

void FileSeries::write(std::uint64_t index, std::string_view content) {
  write_file((is_in_place_ ? folder() : drafts()) / name_of(index), content);
  count(index, hash_of(content));
}

fs::path FileSeries::path_of(std::uint64_t index) const {
  return absolute((is_in_place_ ? folder() : drafts()) / name_of(index));
}

void FileSeries::commit() {
  try {
    std::set<fs::path> own;
    for (std::uint64_t index = 0; index < count_; ++index) {
      const fs::path name = *own.insert(name_of(index)).first;
      if (!is_in_place_ && exists(drafts() / name)) rename(drafts() / name, folder() / name);
    }
    for (const fs::path& file : members()) {
      if (!own.contains(file.filename()) && (count_ == 0 || count_ != committed_)) remove(file);
    }
    remove_all(drafts());
  } catch (const fs::filesystem_error& error) {
    throw WriteError(error.code(), error.path1().string() + ": cannot move or remove it");
  }
  claim_.clear_note();
}

}  // namespace tessarun::master
