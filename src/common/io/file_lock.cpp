#include "common/io/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "common/text/errors.hpp"

namespace tessarun {

FileLock::FileLock(const std::filesystem::path& name)
    : path_(std::filesystem::weakly_canonical(name).string() + ".lock") {
  // The ranks of a job that was just killed may take a moment to go.
  for (int tries = 0; tries < 20; ++tries) {
    if (try_to_take()) return;
    close(descriptor_);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw InputError(name, "another job is using it; wait for that job, or name another file");
}

bool FileLock::try_to_take() {
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) return true;
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0) return errno != EWOULDBLOCK;
  // Its last holder may have removed the file since it was opened.
  struct stat opened {};
  struct stat named {};
  is_held_ = fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
             opened.st_ino == named.st_ino;
  return is_held_;
}

FileLock::~FileLock() {
  unlink(path_.c_str());
  close(descriptor_);
}

}  // namespace tessarun
