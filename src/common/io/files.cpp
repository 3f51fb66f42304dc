#include "common/io/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <memory>
#include <random>
#include <system_error>

#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : real;
}

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

std::FILE* open_file(const fs::path& path, const char* mode) {
  const PipeWait wait(is_device_or_pipe(path));
  return std::fopen(path.c_str(), mode);
}

void reserve_standard_streams() {
  // Opened the wrong way round, so that using one still fails.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void throw_unreadable(const fs::path& path) {
  throw InputError(path, "cannot read it: " + std::generic_category().message(errno));
}

Bytes read_file(const fs::path& path, std::size_t max_bytes) {
  const PipeWait wait(is_device_or_pipe(path));
  const std::unique_ptr<std::FILE, CloseFile> file(open_file(path, "rb"));
  if (!file) throw_unreadable(path);
  const auto require_within_limit = [&](std::uintmax_t bytes) {
    if (bytes > max_bytes)
      throw InputError(path, "the file is over the limit of " + size_text(max_bytes));
  };
  const std::uintmax_t size = fs::is_regular_file(path) ? fs::file_size(path) : 0;
  require_within_limit(size);
  Bytes content;
  content.reserve(size);
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), file.get());
    if (std::ferror(file.get()) != 0) throw_unreadable(path);
    content.append(block.data(), count);
    require_within_limit(content.size());
  }
  return content;
}

void read_blocks(const fs::path& path, std::uint64_t begin, std::uint64_t end,
                 const std::function<void(std::string_view)>& take) {
  std::ifstream file(path, std::ios::binary);
  if (begin > 0) file.seekg(static_cast<std::streamoff>(begin));
  Bytes block(1 << 16, '\0');
  for (; file && begin < end; begin += file.gcount()) {
    file.read(block.data(), static_cast<std::streamsize>(std::min(end - begin, block.size())));
    take(std::string_view(block).substr(0, file.gcount()));
  }
  if (!file.is_open() || file.bad()) throw_unreadable(path);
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
      stream_(temporary_.empty() ? open_file(path, "wb") : open_file(temporary_, "wbx"), path) {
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

std::vector<fs::path> drafts_in(const fs::path& folder,
                                const std::function<bool(const std::string&)>& is_wanted) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::vector<fs::path> drafts;
  std::error_code ignored;
  for (const fs::path& entry : fs::directory_iterator(folder, ignored)) {
    const std::string tag = entry.stem().extension();
    if (entry.extension() == ".part" && tag.size() == 9 &&
        tag.find_first_not_of(hex_digits, 1) == std::string::npos && is_wanted(entry.stem().stem()))
      drafts.push_back(entry);
  }
  return drafts;
}

std::vector<fs::path> drafts_of(const fs::path& path) {
  const fs::path file = resolved(path);
  return drafts_in(file.parent_path(), [&](const auto& name) { return name == file.filename(); });
}

void write_file(const fs::path& path, std::string_view data) {
  OutputFile file(path);
  file.write(data);
  file.commit();
}

}  // namespace tessarun
