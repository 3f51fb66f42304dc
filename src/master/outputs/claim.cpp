#include "master/outputs/claim.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sstream>
#include <thread>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {
namespace {

constexpr std::string_view note_heading = "Unfinished output of tessarun, format 1";

}  // namespace

Claim::Claim(const std::filesystem::path& name, int retries)
    : name_(name), path_(resolved(name).string() + ".lock") {
  for (; !try_to_lock(); --retries) {
    close(descriptor_);
    if (retries == 0)
      throw InputError(name, "another job is using it; wait for that job, or name another file");
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool Claim::try_to_lock() {
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  // That of another user can still be locked.
  if (descriptor_ < 0) descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) return true;
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) return errno != EWOULDBLOCK;
  // Its last holder may have removed the file since it was opened.
  struct stat opened {};
  struct stat named {};
  is_locked_ = fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
               opened.st_ino == named.st_ino;
  return is_locked_;
}

Claim::~Claim() {
  if (lseek(descriptor_, 0, SEEK_END) == 0) unlink(path_.c_str());
  close(descriptor_);
}

// Through its own descriptor: where locks are POSIX's, closing another would drop the lock.
std::optional<Claim::Note> Claim::note() const {
  std::string text(8192, '\0');
  text.resize(std::max(pread(descriptor_, text.data(), text.size(), 0), ssize_t{0}));
  if (text.empty()) return std::nullopt;
  Note note;
  std::istringstream fields(text.substr(std::min(note_heading.size(), text.size())));
  fields >> std::hex >> note.owner.identity >> note.is_in_place >> note.owner.checkpoint;
  if (!text.starts_with(note_heading) || !fields)
    throw InputError(path_, fmt::format("{} needs this name; rename it", name_.string()));
  return note;
}

void Claim::require_no_owner_but(const Owner& owner,
                                 const std::filesystem::path& unfinished) const {
  const Owner other = note().value_or(Note{}).owner;
  if (other.checkpoint.empty() || other.checkpoint == owner.checkpoint) return;
  if (owner.is_resumed && owner.identity == other.identity) return;  // Its checkpoint has moved.
  throw InputError(name_,
                   fmt::format("a stopped job has begun it; finish that job with --checkpoint "
                               "{}, name another output, or remove {} to give that job up",
                               other.checkpoint.string(), unfinished.string()));
}

void Claim::leave_note(const Note& note) const {
  std::ostringstream fields;
  fields << note_heading << '\n'
         << std::hex << note.owner.identity << ' ' << note.is_in_place << ' '
         << note.owner.checkpoint << '\n';
  const std::string text = fields.str();
  if (pwrite(descriptor_, text.data(), text.size(), 0) != std::ssize(text) ||
      ftruncate(descriptor_, std::ssize(text)) != 0) {
    const std::string cause = std::generic_category().message(errno);
    clear_note();
    throw InputError(path_, "cannot write it: " + cause);
  }
}

void Claim::clear_note() const { std::ignore = ftruncate(descriptor_, 0); }

}  // namespace tessarun::master
