#include "common/radiosity/kernel.hpp"

namespace tessarun::radiosity {
namespace {

template <class Value>
void append(std::vector<Value>& values, const std::vector<Value>& more) {
  values.insert(values.end(), more.begin(), more.end());
}

}  // namespace

void Kernel::begin_round(SourceChanges changes) {
  const bool changes_lights = !changes.hot_spots.empty() || !sources_.hot_spots.empty();
  sources_.apply(std::move(changes));
  if (changes_lights) lights_ = Lights(traced_.problem(), sources_);
}

bool Kernel::advance(Batch& batch, Findings& findings, std::uint64_t budget) const {
  std::uint64_t spent = 0;
  for (; spent < budget && batch.first_patch < batch.end_patch; ++spent) {
    find_contacts(traced_, batch.first_patch++, findings.contacts);
  }
  for (; spent < budget && !batch.receivers.empty(); batch.receivers.pop_back()) {
    const Receiver& receiver = batch.receivers.back();
    if (traced_.problem().method == Method::tuned) {
      gather_tuned(traced_, lights_, sobol_, sources_, receiver, findings);
    } else {
      gather_reference(traced_, sources_, receiver, findings);
    }
    spent += receiver.samples / samples_per_group;
  }
  return batch.first_patch == batch.end_patch && batch.receivers.empty();
}

std::optional<Batch> Kernel::split(Batch& batch) {
  const std::uint32_t patches = (batch.end_patch - batch.first_patch) / 2;
  const auto middle = batch.receivers.begin() + std::ssize(batch.receivers) / 2;
  Batch given{.receivers = {batch.receivers.begin(), middle},
              .first_patch = batch.end_patch - patches,
              .end_patch = batch.end_patch};
  if (patches == 0 && given.receivers.empty()) return std::nullopt;
  batch.receivers.erase(batch.receivers.begin(), middle);
  batch.end_patch -= patches;
  return given;
}

double Kernel::weight(const Batch& batch) {
  std::uint64_t samples = std::uint64_t{samples_per_group} * (batch.end_patch - batch.first_patch);
  for (const Receiver& receiver : batch.receivers) samples += receiver.samples;
  return static_cast<double>(samples);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the farm's signature.
void Kernel::merge(Findings& findings, Findings other) {
  append(findings.contacts, other.contacts);
  append(findings.estimates, other.estimates);
  append(findings.links, other.links);
  append(findings.near_shares, other.near_shares);
  findings.rays += other.rays;
}

}  // namespace tessarun::radiosity
