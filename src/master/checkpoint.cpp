#include "master/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>

#include "common/base/errors.hpp"

namespace tessarun::master {
namespace {

constexpr double shortest_default_interval_seconds = 30;
constexpr double share_of_time_for_saving = 0.01;

}  // namespace

Checkpoint::Checkpoint(const Job& job, SealedFormat format, std::string_view inputs)
    : job_(job), format_(format), input_hash_(hash_of(inputs)), last_save_time_(job.now()) {}

std::optional<Unsealed> Checkpoint::load(std::string_view inputs_in_words) const {
  const std::filesystem::path& path = job_.options.checkpoint;
  if (path.empty() || !std::filesystem::exists(path)) return std::nullopt;
  Unsealed file = read_sealed(path, format_);
  if (file.input_hash != input_hash_) {
    throw InputError(path, fmt::format("this is another job's checkpoint; resume with the same {}, "
                                       "or name another file",
                                       inputs_in_words));
  }
  return file;
}

bool Checkpoint::is_due() const {
  if (job_.options.checkpoint.empty()) return false;
  const double interval = job_.options.checkpoint_every_seconds.value_or(
      std::max(shortest_default_interval_seconds, last_save_seconds_ / share_of_time_for_saving));
  return job_.now() >= last_save_time_ + interval;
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
  if (job_.options.checkpoint.empty()) return;
  const double start = last_save_time_ = job_.now();
  write_sealed(job_.options.checkpoint, format_, input_hash_, write_payload);
  last_save_time_ = job_.now();
  last_save_seconds_ = last_save_time_ - start;
}

}  // namespace tessarun::master
