#pragma once

#include <vector>

#include "common/radiosity/batch.hpp"

namespace tessarun::radiosity {

/// Sums one receiver's samples.
class Tally {
 public:
  explicit Tally(const Receiver& receiver)
      : receiver_(receiver), groups_(receiver.samples / samples_per_group) {}

  /// The sample with this number, counted from the receiver's first, was taken at
  /// corner + u * edge1 + v * edge2.
  void add(std::uint32_t sample, float u, float v, Rgb irradiance) {
    const float brightness = dot(irradiance, receiver_.reflectance);
    groups_[sample / samples_per_group] += brightness;
    recent_.irradiance += irradiance;
    recent_.moments += Vector32{1, u, v} * brightness;
    recent_.places += Vector32{1, u, v};
    squares_ += double{brightness} * brightness;
  }

  /// Call it every thousand samples or so, before single precision runs out.
  void carry();

  /// A sample took `radiosity` from a leaf within that leaf's reach.
  void add_near(ElementId source, Rgb radiosity);

  void report(Findings& findings);

 private:
  template <class Real>
  struct Sums {
    scene::Triple<Real> irradiance;
    scene::Triple<Real> moments;
    scene::Triple<Real> places;
  };

  const Receiver& receiver_;
  std::vector<float> groups_;
  Sums<float> recent_;
  Sums<double> total_;
  double squares_ = 0;
  std::vector<std::pair<ElementId, float>> near_;
};

}  // namespace tessarun::radiosity
