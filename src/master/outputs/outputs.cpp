#include "master/outputs/outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/io/files.hpp"
#include "common/store/sealed_file.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {
namespace {

namespace fs = std::filesystem;
using Role = Option::Role;

// The ranks of a job that was just killed may take a moment to go.
constexpr int retries_for_checkpoint = 20;

void require_apart(const NamedFile& output, const NamedFile& other) {
  if (is_same_file(output.path, other.path)) {
    throw InputError(output.path,
                     other.option.empty()
                         ? "the input uses this file; name another for the output"
                         : fmt::format("it is given for both {} and {}; name another file",
                                       output.option, other.option));
  }
  for (const char* ending : {".part", ".lock"}) {
    if (is_same_file(output.path.string() + ending, other.path))
      throw InputError(other.path,
                       fmt::format("{} needs this name while it runs; rename it", output.option));
  }
}

void require_no_working_file(const NamedFile& output) {
  const fs::path ending = output.path.extension();
  if ((ending == ".part" || ending == ".lock") &&
      exists(fs::path(output.path).replace_extension(".lock")))
    throw InputError(output.path,
                     "another job keeps unfinished output under this name; name another file");
}

void require_no_stored_file(const NamedFile& output) {
  if (!std::ifstream(is_regular_file(output.path) ? output.path : "")) return;
  const std::string magic = magic_of(output.path);
  const bool is_sealed =
      magic.starts_with(sealed_mark) &&
      std::ranges::all_of(magic, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  if ((is_sealed && magic != output.magic) || output.path.filename() == "study.json") {
    throw InputError(output.path,
                     fmt::format("{} would replace this checkpoint, model, recording or study with "
                                 "something else; name another file, or remove it first",
                                 output.option));
  }
}

}  // namespace

void check_outputs(const std::vector<NamedFile>& files) {
  for (const NamedFile& output : files) {
    if (output.role == Role::input_file) continue;
    for (const NamedFile& other : files) {
      if (&other != &output) require_apart(output, other);
    }
    require_no_working_file(output);
    if (output.role != Role::folder) require_writable(output.path);
    // A checkpoint is read before it is replaced, and refused there.
    if (output.role != Role::checkpoint) require_no_stored_file(output);
  }
}

fs::path series_of(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t end = stem.find_last_not_of("0123456789") + 1;
  if (end == stem.size()) return {};
  return file.parent_path() / (stem.substr(0, end) + "N" + file.extension().string());
}

Outputs::~Outputs() {
  claims_.clear();
  std::error_code is_in_use;
  for (const fs::path& folder : made_folders_) fs::remove(folder, is_in_use);
}

void Outputs::take(std::vector<NamedFile> files) {
  files_ = std::move(files);
  check_outputs(files_);
  Owner owner;
  for (const NamedFile& file : files_) {
    if (file.role != Role::checkpoint || is_device_or_pipe(file.path)) continue;
    claim(file.path, retries_for_checkpoint);
    owner = {.checkpoint = resolved(file.path), .is_resumed = exists(file.path)};
  }
  for (const NamedFile& file : files_) {
    if (file.role != Role::output_file || is_device_or_pipe(file.path)) continue;
    const Claim& held = claim_file(file.path);
    // A job whose checkpoint has moved is known only once that is read.
    if (const fs::path draft = file.path.string() + ".part"; exists(draft) && !owner.is_resumed)
      held.require_no_owner_but(owner, draft);
  }
}

void Outputs::protect(const std::vector<fs::path>& inputs) {
  const std::vector<NamedFile> named = files_;
  for (const fs::path& input : inputs) {
    files_.push_back({.path = input, .role = Role::input_file});
    for (const NamedFile& file : named) {
      if (file.role != Role::input_file) require_apart(file, files_.back());
    }
  }
}

const Claim& Outputs::claim(const fs::path& name, int retries) {
  return claims_.try_emplace(resolved(name), name, retries).first->second;
}

const Claim& Outputs::claim_file(const fs::path& path) {
  if (const fs::path series = series_of(resolved(path)), lock = series.string() + ".lock";
      !series.empty() && exists(lock)) {
    Claim(series).require_no_owner_but({}, lock);
  }
  const Claim& held = claim(path);
  std::error_code ignored;
  for (const fs::path& draft : drafts_of(path)) {
    if (held.is_locked()) fs::remove(draft, ignored);
  }
  return held;
}

void Outputs::make_folder(const fs::path& path) {
  std::error_code error;
  if (fs::create_directories(path, error)) made_folders_.insert(made_folders_.begin(), path);
  if (error) throw InputError(path, "cannot make this folder: " + error.message());
}

}  // namespace tessarun::master
