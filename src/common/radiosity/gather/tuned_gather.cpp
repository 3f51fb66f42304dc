// Estimates a receiver's irradiance. Each point of the Sobol sequence (Sobol, 1967), digitally
// shifted for the receiver, gives a cosine ray and a ray to a light. The power heuristic weighs the
// two (Veach and Guibas, 1995), so that an emitter counts once.
//
// Samples go in packets of 16, each quantity as an array over the lanes. Look-ups go lane by lane,
// and the arithmetic between them is in loops without branches, which the compiler turns into
// vectors. Embree traces each packet whole, and takes over half of the time; so wider vectors here,
// coherent shadow rays and a finer ray tree each gain under 6%.

#include <bit>
#include <cstring>
#include <numbers>

#include "common/radiosity/gather/gather.hpp"
#include "common/radiosity/gather/tally.hpp"
#include "common/scene/binary.hpp"

namespace tessarun::radiosity {
namespace {

using scene::aim;
using scene::direction_of;
using scene::packet_size;
using scene::value_at;
using Rays = scene::RayScene::Rays;
template <class Value>
using Lanes = std::array<Value, packet_size>;

constexpr float pi = std::numbers::pi_v<float>;
static_assert(samples_per_group == packet_size);

/// The point of the unit circle at `turn`, in [0, 1). A series, since the library's sine and cosine
/// are not vectorised.
std::pair<float, float> on_circle(float turn) {
  const float half = (turn - 0.5F) * pi;
  const float square = half * half;
  const float sine =
      half *
      (1 + square * (-1 / 6.F + square * (1 / 120.F + square * (-1 / 5040.F + square / 362880))));
  const float cosine =
      1 + square * (-0.5F + square * (1 / 24.F + square * (-1 / 720.F + square / 41200)));
  return {cosine * cosine - sine * sine, 2 * sine * cosine};
}

/// Without a branch.
float positive_part(float value) { return (value + std::abs(value)) / 2; }

Vector32 origin_of(const RTCRay16& rays, int lane) {
  return {rays.org_x[lane], rays.org_y[lane], rays.org_z[lane]};
}

using Quad = float __attribute__((vector_size(16)));
using Ids = std::int32_t __attribute__((vector_size(16)));

/// Fork::next() for four lanes, whose forks are transposed in registers.
Ids next_of_four(const Fork* forks, const ElementId* elements, Quad u, Quad v) {
  static_assert(sizeof(Fork) == sizeof(Quad));
  const auto fork = [&](int lane) { return value_at<Quad>(&forks[elements[lane]]); };
  const Quad slopes01 = __builtin_shufflevector(fork(0), fork(1), 0, 4, 1, 5);
  const Quad slopes23 = __builtin_shufflevector(fork(2), fork(3), 0, 4, 1, 5);
  const Quad rest01 = __builtin_shufflevector(fork(0), fork(1), 2, 6, 3, 7);
  const Quad rest23 = __builtin_shufflevector(fork(2), fork(3), 2, 6, 3, 7);
  const Quad side = __builtin_shufflevector(slopes01, slopes23, 0, 1, 4, 5) * u +
                    __builtin_shufflevector(slopes01, slopes23, 2, 3, 6, 7) * v +
                    __builtin_shufflevector(rest01, rest23, 0, 1, 4, 5);
  return std::bit_cast<Ids>(__builtin_shufflevector(rest01, rest23, 2, 3, 6, 7)) - (side > 0);
}

struct Triples {
  Lanes<float> x;
  Lanes<float> y;
  Lanes<float> z;

  Vector32 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(int lane, Vector32 value) {
    x[lane] = value.x;
    y[lane] = value.y;
    z[lane] = value.z;
  }
};

/// A point on an emitter for each lane.
struct LightPoints {
  Triples place;
  Triples normal;
  Lanes<float> density;
  Lanes<const Lights::Emitter*> emitter;
};

class Gathering {
 public:
  Gathering(const TracedScene& traced, const Lights& lights, const SobolBlocks& sobol,
            const Sources& sources, const Receiver& receiver, Findings& findings)
      : traced_(traced),
        lights_(lights),
        sobol_(sobol),
        sources_(sources),
        receiver_(receiver),
        findings_(findings),
        random_(traced.problem().seed, {receiver.id, sources.wants_links ? 1U : 0U}),
        ids_(traced.problem().seed, {receiver.id, receiver.first_sample, 3}),
        odds_(lights.odds_for(receiver)),
        tangent_(tangent_of(receiver.normal)),
        bitangent_(cross(receiver.normal, tangent_)),
        tally_(receiver) {}

  void run() {
    SobolBlocks::Point scramble{};
    for (std::uint32_t& bits : scramble) bits = static_cast<std::uint32_t>(random_.next());
    for (std::uint32_t done = 0; done < receiver_.samples;) {
      const std::uint32_t start = receiver_.first_sample + done;
      const std::uint32_t size =
          std::min(std::bit_floor(receiver_.samples - done),
                   1U << std::countr_zero(start | SobolBlocks::largest_block));
      SobolBlocks::Point mask = sobol_.point(start);
      for (int axis = 0; axis < SobolBlocks::dimensions; ++axis) mask[axis] ^= scramble[axis];
      for (std::uint32_t place = size; place < 2 * size; place += packet_size) {
        draw_numbers(place, mask);
        take_samples();
        tally_.add(done, sobol_.indices_at(place, packet_size), u_.data(), v_.data(),
                   irradiance_.data());
      }
      tally_.carry();
      done += size;
    }
    tally_.report(findings_);
  }

 private:
  void draw_numbers(std::uint32_t place, SobolBlocks::Point mask) {
    for (int axis = 0; axis < SobolBlocks::dimensions; ++axis) {
      const std::uint32_t* bits = sobol_.coordinates(axis, place);
      for (int lane = 0; lane < packet_size; ++lane) {
        const auto leading = static_cast<std::int32_t>((bits[lane] ^ mask[axis]) >> 8 | 1);
        numbers_[axis][lane] = static_cast<float>(leading) * 0x1p-24F;
      }
    }
  }

  void number_rays() {
    if (!traced_.opaque().has_veils()) return;
    for (unsigned& id : packet_.ray.id) id = ray_id(ids_);
  }

  void take_samples() {
    aim_cosine_rays();
    number_rays();
    traced_.opaque().intersect(packet_, Rays::scattered);
    findings_.rays += packet_size;
    read_hits();
    if (sources_.wants_links) note_links();
    if (odds_.last_possible >= 0) sample_lights();
    for (const Sun& sun : traced_.problem().suns) sample_sun(sun);
  }

  void aim_cosine_rays() {
    const Receiver receiver = receiver_;
    for (int lane = 0; lane < packet_size; ++lane) {
      const float along = std::sqrt(numbers_[2][lane]);
      v_[lane] = along * numbers_[3][lane];
      u_[lane] = along - v_[lane];
      const Vector32 origin =
          receiver.corner + receiver.edge1 * u_[lane] + receiver.edge2 * v_[lane];
      scene::set_origin(packet_.ray, lane, origin);

      const auto [cosine, sine] = on_circle(numbers_[1][lane]);
      const Vector32 sideways =
          (tangent_ * cosine + bitangent_ * sine) * std::sqrt(numbers_[0][lane]);
      aim(packet_.ray, lane, sideways + receiver.normal * std::sqrt(1 - numbers_[0][lane]),
          far_away);
    }
  }

  /// All lanes step down their trees together and without branches, so that the loads overlap.
  [[nodiscard]] Lanes<ElementId> leaves_hit() const {
    const RTCHit16& hits = packet_.hit;
    Lanes<ElementId> elements;
    for (int lane = 0; lane < packet_size; ++lane) {
      elements[lane] = hits.primID[lane] == scene::no_triangle ? 0 : hits.primID[lane];
    }
    for (bool has_moved = true; has_moved;) {
      Ids moved{};
      for (int lane = 0; lane < packet_size; lane += 4) {
        const Ids next = next_of_four(sources_.forks.data(), &elements[lane],
                                      value_at<Quad>(&hits.u[lane]), value_at<Quad>(&hits.v[lane]));
        moved |= next ^ value_at<Ids>(&elements[lane]);
        std::memcpy(&elements[lane], &next, sizeof next);
      }
      const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(moved);
      has_moved = (halves[0] | halves[1]) != 0;
    }
    return elements;
  }

  void read_hits() {
    const Lanes<ElementId> leaves = leaves_hit();
    // Fetched ahead of the branches, so that the cache misses overlap.
    Lanes<Reflection> reflections;
    for (int lane = 0; lane < packet_size; ++lane)
      reflections[lane] = sources_.reflections[leaves[lane]];
    const RTCRay16& rays = packet_.ray;
    for (int lane = 0; lane < packet_size; ++lane) {
      const std::uint32_t patch = packet_.hit.primID[lane];
      const Vector32 direction = direction_of(rays, lane);
      const float distance = rays.tfar[lane];
      const Rgb clear = traced_.has_panes()
                            ? traced_.transmittance(origin_of(rays, lane), direction, distance)
                            : Rgb{1, 1, 1};
      link_chance_[lane] = 0;
      irradiance_[lane] = {};
      if (patch == scene::no_triangle) {
        irradiance_[lane] = traced_.sky_towards(direction) * clear;
        continue;
      }
      const float facing = -dot(direction, traced_.problem().patches[patch].normal);
      if (facing <= 0) continue;
      const Reflection& reflection = reflections[lane];
      link_chance_[lane] = sum(clear) / 3;
      irradiance_[lane] = reflection.reflected * clear;
      if (distance < reflection.reach) tally_.add_near(leaves[lane], irradiance_[lane]);
      const auto weighed = [&](const Lights::Emitter& emitter) {
        const float form = dot(direction, receiver_.normal) * facing / (pi * distance * distance);
        const float ratio = odds_.chance[emitter.group] * emitter.density / form;
        return form > 0 ? emitter.emission * (clear / (1 + ratio * ratio)) : Rgb{};
      };
      if (const Lights::Emitter* spot = lights_.hot_spot_of(leaves[lane]))
        irradiance_[lane] = weighed(*spot);
      if (const Lights::Emitter* emitter = lights_.emitter_of(patch))
        irradiance_[lane] += weighed(*emitter);
    }
  }

  void note_links() {
    Links& links = findings_.links.emplace_back(Links{receiver_.id});
    const RTCHit16& hits = packet_.hit;
    for (int lane = 0; lane < packet_size; ++lane) {
      links.sources[lane] = random_.unit() < link_chance_[lane]
                                ? sources_.source_at(hits.primID[lane], hits.u[lane], hits.v[lane],
                                                     packet_.ray.tfar[lane])
                                : no_element;
    }
  }

  [[nodiscard]] LightPoints pick_light_points() const {
    Lanes<int> groups{};
    for (int group = 1; group <= odds_.last_possible; ++group) {
#pragma GCC unroll 1
      for (int lane = 0; lane < packet_size; ++lane)
        groups[lane] += static_cast<int>(odds_.below[group] <= numbers_[1][lane]);
    }
    Lanes<float> along;
    for (int lane = 0; lane < packet_size; ++lane) along[lane] = std::sqrt(numbers_[0][lane]);
    LightPoints points;
    for (int lane = 0; lane < packet_size; ++lane) {
      float number = numbers_[1][lane];
      const Lights::Emitter& emitter = lights_.pick(odds_, groups[lane], number);
      points.place.set(lane, emitter.corner + emitter.edge1 * (along[lane] - along[lane] * number) +
                                 emitter.edge2 * (along[lane] * number));
      points.normal.set(lane, emitter.normal);
      points.density[lane] = odds_.chance[groups[lane]] * emitter.density;
      points.emitter[lane] = &emitter;
    }
    return points;
  }

  void sample_lights() {
    const LightPoints points = pick_light_points();
    const Vector32 normal = receiver_.normal;
    Lanes<float> weights;
    for (int lane = 0; lane < packet_size; ++lane) {
      const Vector32 to_light = points.place[lane] - origin_of(packet_.ray, lane);
      // The power heuristic: `form` is the density with which a cosine ray finds this point.
      const float square = dot(to_light, to_light) + ray_gap * ray_gap;
      const float form = positive_part(dot(to_light, normal)) *
                         positive_part(-dot(to_light, points.normal[lane])) /
                         (pi * square * square);
      const float ratio = form / points.density[lane];
      weights[lane] = ratio / (1 + ratio * ratio);
      aim(packet_.ray, lane, to_light, 1);
    }
    Lanes<Rgb> unshadowed;
    for (int lane = 0; lane < packet_size; ++lane) {
      const Lights::Emitter& emitter = *points.emitter[lane];
      unshadowed[lane] = emitter.emission * (weights[lane] * emitter.coverage);
      if (emitter.kind == Lights::Kind::hot_spot && weights[lane] > 0) {
        // It may be a hole here, or lie under a rug.
        const auto top = traced_.opaque().first_hit(points.place[lane], -emitter.normal, 0, ray_gap,
                                                    ray_id(ids_));
        unshadowed[lane] =
            top && top->triangle == emitter.patch ? emitter.emission * weights[lane] : Rgb{};
      }
      if (emitter.kind == Lights::Kind::lamp) {
        const Vector32 to_lamp = direction_of(packet_.ray, lane);
        const Problem& problem = traced_.problem();
        unshadowed[lane] = problem.light_from(problem.lamps[emitter.index], to_lamp, normal) /
                           points.density[lane];
        packet_.ray.tfar[lane] = lamp_ray_end(to_lamp);
      }
      weights[lane] = sum(unshadowed[lane]);
    }
    for (int lane = 0; lane < packet_size; ++lane)
      packet_.ray.tfar[lane] = weights[lane] > 0 ? packet_.ray.tfar[lane] : -1;
    add_unless_blocked(unshadowed);
  }

  void sample_sun(const Sun& sun) {
    const float cosine = dot(sun.direction, receiver_.normal);
    if (cosine <= 0) return;
    for (int lane = 0; lane < packet_size; ++lane) aim(packet_.ray, lane, sun.direction, far_away);
    Lanes<Rgb> unshadowed;
    unshadowed.fill(sun.irradiance * cosine);
    add_unless_blocked(unshadowed);
  }

  void add_unless_blocked(const Lanes<Rgb>& unshadowed) {
    RTCRay16& rays = packet_.ray;
    const auto count = std::ranges::count_if(rays.tfar, [](float end) { return end >= 0; });
    if (count == 0) return;
    findings_.rays += count;
    number_rays();
    traced_.opaque().occlude(rays, Rays::scattered);
    for (int lane = 0; lane < packet_size; ++lane) {
      if (rays.tfar[lane] < 0) continue;
      irradiance_[lane] +=
          traced_.has_panes()
              ? unshadowed[lane] * traced_.transmittance(origin_of(rays, lane),
                                                         direction_of(rays, lane), rays.tfar[lane])
              : unshadowed[lane];
    }
  }

  RTCRayHit16 packet_{};
  const TracedScene& traced_;
  const Lights& lights_;
  const SobolBlocks& sobol_;
  const Sources& sources_;
  const Receiver& receiver_;
  Findings& findings_;
  KeyedRandom random_;
  KeyedRandom ids_;
  Lights::Odds odds_;
  Vector32 tangent_;
  Vector32 bitangent_;
  Tally tally_;

  std::array<Lanes<float>, SobolBlocks::dimensions> numbers_{};
  Lanes<float> u_{};
  Lanes<float> v_{};
  Lanes<float> link_chance_{};
  Lanes<Rgb> irradiance_;
};

}  // namespace

void gather_tuned(const TracedScene& traced, const Lights& lights, const SobolBlocks& sobol,
                  const Sources& sources, const Receiver& receiver, Findings& findings) {
  Gathering(traced, lights, sobol, sources, receiver, findings).run();
}

}  // namespace tessarun::radiosity
