#include "common/render/sequence/paths.hpp"

#include <numbers>
#include <utility>

#include "common/math/random.hpp"

namespace tessarun::render {
namespace {

using scene::Camera;

constexpr double full_turn = 2 * std::numbers::pi;

struct Ring {
  double radius = 0;
  double height = 0;

  [[nodiscard]] Vector at(const scene::Room& room, double turns) const {
    return room.at(radius * std::sin(full_turn * turns), -radius * std::cos(full_turn * turns),
                   height);
  }
};

/// The first of the rings that pass through the fewest faces.
Ring clearest_ring(const SceneProbe& probe) {
  constexpr int steps = 48;
  Ring best;
  int fewest = steps + 1;
  for (const double height : {0.15, 0.4, -0.2, 0.65}) {
    for (const double radius : {0.8, 0.65, 0.5, 0.35}) {
      const Ring ring{radius, height};
      int blocked = 0;
      for (int step = 0; step < steps; ++step) {
        blocked += static_cast<int>(!probe.is_clear(ring.at(probe.room(), 1.0 * step / steps),
                                                    ring.at(probe.room(), (step + 1.0) / steps)));
      }
      if (blocked < fewest) best = ring;
      fewest = std::min(fewest, blocked);
    }
  }
  return best;
}

struct Flight {
  Vector start;
  Vector travel;
  double azimuth = 0;
  double turn = 0;
  double elevation = 0;

  [[nodiscard]] Camera at(const scene::Room& room, double share) const {
    const Vector position = start + travel * share;
    return {position, position + room.heading(azimuth + turn * (share - 0.5), elevation), room.up,
            scene::indoor_fov_degrees};
  }
};

Flight random_flight(const SceneProbe& probe, double spread, KeyedRandom& random) {
  const auto signed_unit = [&] { return 2 * random.unit() - 1; };
  const auto place = [&] {
    const Vector share{signed_unit(), signed_unit(), signed_unit()};
    return probe.room().at(spread * share.x, spread * share.y, 0.6 * spread * share.z);
  };
  const Vector start = place();
  const Vector ahead = place() - start;
  const Vector travel = ahead * std::min(1.0, 0.15 * probe.size() / length(ahead));
  const double course =
      std::atan2(dot(travel, probe.room().east), -dot(travel, probe.room().north));
  return {.start = start,
          .travel = travel,
          .azimuth = course + signed_unit(),
          .turn = 0.8 * signed_unit(),
          .elevation = 0.15 * signed_unit() - 0.12};
}

/// The smallest share, along the flight, of a picture that shows fronts from a fair distance.
double merit_of(const Flight& flight, const SceneProbe& probe) {
  if (!probe.is_clear(flight.start, flight.start + flight.travel)) return -1;
  constexpr int columns = 6;
  constexpr int rows = 4;
  double least = 1;
  for (int step = 0; step <= 6; ++step) {
    const Camera camera = flight.at(probe.room(), step / 6.0);
    const scene::PixelRays rays(camera, columns, rows);
    int good = 0;
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const auto [distance, is_back] =
            probe.cast(camera.position, unit(rays.through(column + 0.5, row + 0.5)));
        good += static_cast<int>(!is_back && distance > 0.03 * probe.size() && distance < HUGE_VAL);
      }
    }
    least = std::min(least, 1.0 * good / (columns * rows));
  }
  return least;
}

Flight choose_flight(const SceneProbe& probe, KeyedRandom random) {
  constexpr int tries_within = 40;
  constexpr double good_enough = 0.45;
  Flight best;
  double best_merit = -2;
  for (int attempt = 0; attempt < 3 * tries_within && best_merit < good_enough; ++attempt) {
    // A solid object has no room within its box.
    const Flight flight =
        random_flight(probe, attempt < tries_within || probe.is_indoors() ? 0.9 : 2.5, random);
    const double merit = merit_of(flight, probe);
    if (merit > best_merit) best = flight;
    best_merit = std::max(best_merit, merit);
  }
  return best;
}

}  // namespace

Path orbit_path(const SceneProbe& probe, int frames, double aspect) {
  const scene::Room room = probe.room();
  if (probe.is_indoors()) {
    return [room, frames, ring = clearest_ring(probe)](int frame) {
      return Camera{ring.at(room, 1.0 * frame / frames), room.at(0, 0, ring.height - 0.3), room.up,
                    scene::indoor_fov_degrees};
    };
  }
  constexpr double elevation = 0.45;
  double distance = 0;
  for (int step = 0; step < 8; ++step) {
    distance = std::max(
        distance,
        length(room.seen_from(full_turn * step / 8, elevation, aspect).position - room.centre));
  }
  return [=](int frame) {
    return Camera{room.centre + room.heading(full_turn * frame / frames, elevation) * distance,
                  room.centre, room.up, scene::outdoor_fov_degrees};
  };
}

Path fly_path(const SceneProbe& probe, std::uint64_t seed) {
  return [&probe, seed, number = -1, flight = Flight{}](int frame) mutable {
    if (std::exchange(number, frame / frames_between_cuts) != frame / frames_between_cuts) {
      flight = choose_flight(probe, KeyedRandom(seed, {'f', static_cast<std::uint64_t>(number)}));
    }
    return flight.at(probe.room(), 1.0 * (frame % frames_between_cuts) / frames_between_cuts);
  };
}

}  // namespace tessarun::render
