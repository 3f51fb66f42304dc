#include "common/radiosity/gather/tally.hpp"

namespace tessarun::radiosity {

void Tally::carry() {
  total_.irradiance += recent_.irradiance.as<double>();
  total_.moments += recent_.moments.as<double>();
  total_.places += recent_.places.as<double>();
  recent_ = {};
}

void Tally::add_near(ElementId source, Rgb radiosity) {
  if (receiver_.share_per_brightness == 0) return;
  auto entry = std::ranges::find(near_, source, &std::pair<ElementId, float>::first);
  if (entry == near_.end()) entry = near_.emplace(entry, source, 0);
  entry->second += dot(radiosity, receiver_.reflectance);
}

void Tally::report(Findings& findings) {
  carry();
  const double samples = receiver_.samples;
  const double mean = total_.moments.x / samples;
  double squares = 0;
  for (const float group : groups_) {
    const double deviation = group / samples_per_group - mean;
    squares += deviation * deviation;
  }
  const auto freedom = static_cast<double>(std::max<std::size_t>(groups_.size() - 1, 1));
  // Over a triangle, a linear function exceeds its mean at a corner by 12 times its covariance with
  // that corner's barycentric coordinate.
  const Vector32 tilt = ((total_.moments - total_.places * mean) * (12 / samples)).as<float>();
  findings.estimates.push_back(
      {.id = receiver_.id,
       .samples = receiver_.samples,
       .irradiance = (total_.irradiance / samples).as<float>(),
       .tilt = {tilt.y, tilt.z},
       .variance = static_cast<float>(squares / freedom * samples_per_group),
       .spread = static_cast<float>(std::max(0.0, squares_ / samples - mean * mean))});

  for (const auto& [source, brightness] : near_) {
    const double share = std::min(brightness / samples * receiver_.share_per_brightness, 1.0);
    const auto units = static_cast<std::uint32_t>(share / NearShare::unit);
    if (units > 0) findings.near_shares.push_back({source, units});
  }
}

}  // namespace tessarun::radiosity
