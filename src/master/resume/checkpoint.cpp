#include "master/resume/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "common/io/files.hpp"
#include "common/mpi/heartbeat.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {
namespace {

constexpr double shortest_default_interval_seconds = 30;
constexpr double share_of_time_for_saving = 0.01;

}  // namespace

Checkpoint::Checkpoint(const Job& job, SealedFormat format, std::string_view inputs)
    : job_(job), path_(job.options.checkpoint), format_(format), input_hash_(hash_of(inputs)) {
  if (path_.empty()) return;
  if (std::filesystem::is_other(path_))
    throw InputError(path_, "a checkpoint must be a plain file");
  if (lock_.emplace(path_).is_held()) remove_drafts_of(path_);
  seal_ = seal_of(path_);
}

std::optional<Unsealed> Checkpoint::load(std::string_view inputs_in_words,
                                         const std::function<Inputs()>& of_version_one) const {
  if (path_.empty() || !std::filesystem::exists(path_)) return std::nullopt;
  Unsealed file = read_sealed(path_, format_);
  const auto older =
      file.version == 1 && of_version_one ? std::optional(of_version_one()) : std::nullopt;
  if (file.input_hash != (older ? hash_of(older->bytes) : input_hash_)) {
    throw InputError(
        path_,
        fmt::format(
            "this is another job's checkpoint; resume with the same {}, or name another file",
            older ? older->in_words : inputs_in_words));
  }
  return file;
}

bool Checkpoint::is_due() const {
  if (path_.empty()) return false;
  if (!last_save_time_) last_save_time_ = job_.now();
  const double interval = job_.options.checkpoint_every_seconds.value_or(
      std::max(shortest_default_interval_seconds, last_save_seconds_ / share_of_time_for_saving));
  return mpi::lost_rank() || job_.now() >= *last_save_time_ + interval;
}

void Checkpoint::save_if_due(const WritePayload& write_payload) {
  if (!is_due()) return;
  try {
    save(write_payload);
  } catch (const std::system_error& error) {
    job_.log.warn(fmt::format("{}; carrying on, and any earlier checkpoint stands", error.what()));
  }
}

void Checkpoint::save(const WritePayload& write_payload) {
  if (path_.empty()) return;
  const double start = last_save_time_.emplace(job_.now());
  // Some cluster file systems lock only within a node, or not at all.
  if (const auto seal = seal_of(path_); seal && seal != seal_) {
    throw std::system_error(
        std::make_error_code(std::errc::device_or_resource_busy),
        path_.string() + ": another job has written to it, so this one is not saved");
  }
  write_sealed(path_, format_, input_hash_, write_payload);
  seal_ = seal_of(path_);
  last_save_seconds_ = last_save_time_.emplace(job_.now()) - start;
}

}  // namespace tessarun::master
