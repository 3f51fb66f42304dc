#include "common/io/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>
#include <random>
#include <system_error>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun {

namespace fs = std::filesystem;

namespace {

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : real;
}

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

void remove_drafts_named(const fs::path& name, bool is_whole_name) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  const fs::path wanted = resolved(name);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(wanted.parent_path(), ignored)) {
    const std::string tag = entry.path().stem().extension();
    const std::string owner = entry.path().stem().stem();
    const bool is_draft = entry.path().extension() == ".part" && tag.size() == 9 &&
                          tag.find_first_not_of(hex_digits, 1) == std::string::npos;
    if (is_draft && (is_whole_name ? owner == wanted.filename()
                                   : owner.starts_with(wanted.filename().string())))
      fs::remove(entry, ignored);
  }
}

}  // namespace

void throw_unreadable(const fs::path& path) {
  throw InputError(path, "cannot read it: " + std::generic_category().message(errno));
}

Bytes read_file(const fs::path& path, std::size_t max_bytes) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw_unreadable(path);
  const auto require_within_limit = [&](std::uintmax_t bytes) {
    if (bytes > max_bytes)
      throw InputError(path, "the file is over the limit of " + size_text(max_bytes));
  };
  if (fs::is_regular_file(path)) require_within_limit(fs::file_size(path));
  Bytes content;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw_unreadable(path);
    content.append(block.data(), count);
    require_within_limit(content.size());
  }
  return content;
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code ignored;
  return fs::equivalent(one, other, ignored) || resolved(one) == resolved(other);
}

void require_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw InputError(path, "that is a folder; name a file");
  if (is_device_or_pipe(path)) return;  // Opening and closing a pipe would end its reader.
  if (fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0)
    throw InputError(path, "it is write-protected; name another file");
  if (path == "-" || fs::equivalent(path, "/dev/stdout", ignored) ||
      fs::equivalent(path, "/dev/stderr", ignored)) {
    throw InputError(path, "the summary or the log goes there; name a file of its own");
  }
  try {
    const OutputFile trial(path);
  } catch (const std::system_error& error) {
    throw InputError(error.what());
  }
}

OutputFile::OutputFile(const fs::path& path)
    : destination_(resolved(path)),
      temporary_(is_device_or_pipe(path) ? ""
                                         : fmt::format("{}.{:08x}.part", destination_.string(),
                                                       std::random_device{}())),
      stream_(temporary_.empty() ? std::fopen(path.c_str(), "wb")
                                 : std::fopen(temporary_.c_str(), "wbx"),
              path) {
  std::error_code absent;
  const fs::perms permissions = fs::status(destination_, absent).permissions();
  if (!temporary_.empty() && !absent) fs::permissions(temporary_, permissions, absent);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::commit() {
  stream_.publish(temporary_, destination_);
  temporary_.clear();
}

void remove_drafts(const fs::path& prefix) { remove_drafts_named(prefix, false); }

void remove_drafts_of(const fs::path& path) { remove_drafts_named(path, true); }

void write_file(const fs::path& path, std::string_view data) {
  OutputFile file(path);
  file.write(data);
  file.commit();
}

}  // namespace tessarun
