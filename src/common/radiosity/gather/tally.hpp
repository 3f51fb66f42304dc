#pragma once

#include <span>
#include <vector>

#include "common/radiosity/batch.hpp"

namespace tessarun::radiosity {

/// Sums one receiver's samples.
class Tally {
 public:
  explicit Tally(const Receiver& receiver)
      : receiver_(receiver), groups_(receiver.samples / samples_per_group) {}

  /// Sample `first + numbers[i]`, counted from the receiver's first, was taken at
  /// corner + u[i] * edge1 + v[i] * edge2.
  void add(std::uint32_t first, std::span<const std::uint32_t> numbers, const float* u,
           const float* v, const Rgb* irradiance) {
    // Copies, which can stay in registers while the groups are written.
    const Rgb reflectance = receiver_.reflectance;
    Sums<float> sums = recent_;
    double squares = squares_;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it loses the span's size.
      const float brightness = dot(irradiance[index], reflectance);
      groups_[(first + numbers[index]) / samples_per_group] += brightness;
      sums.irradiance += irradiance[index];
      sums.moments += Vector32{1, u[index], v[index]} * brightness;
      sums.places += Vector32{1, u[index], v[index]};
      squares += double{brightness} * brightness;
    }
    recent_ = sums;
    squares_ = squares;
  }

  void add(std::uint32_t sample, float u, float v, Rgb irradiance) {
    add(0, {&sample, 1}, &u, &v, &irradiance);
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
