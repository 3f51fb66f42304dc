#include "common/radiosity/gather/gather.hpp"
#include "common/radiosity/gather/tally.hpp"
#include "common/radiosity/gather/traced_scene.hpp"

namespace tessarun::radiosity {
namespace {

float draw(KeyedRandom& random) { return static_cast<float>(random.unit()); }

Rgb from_lamps_and_suns(const TracedScene& traced, Vector32 origin, Vector32 normal,
                        KeyedRandom& ids, std::uint64_t& rays) {
  Rgb total;
  const auto add = [&](Rgb unshadowed, Vector32 direction, float end) {
    ++rays;
    if (traced.opaque().is_blocked(origin, direction, 0, end, ray_id(ids))) return;
    total += unshadowed * traced.transmittance(origin, direction, end);
  };
  for (const Lamp& lamp : traced.problem().lamps) {
    const Vector32 to_lamp = lamp.position - origin;
    add(traced.problem().light_from(lamp, to_lamp, normal), to_lamp, lamp_ray_end(to_lamp));
  }
  for (const auto& [direction, irradiance] : traced.problem().suns) {
    add(irradiance * std::max(dot(normal, direction), 0.0F), direction, far_away);
  }
  return total;
}

}  // namespace

void gather_reference(const TracedScene& traced, const Sources& sources, const Receiver& receiver,
                      Findings& findings) {
  const Problem& problem = traced.problem();
  KeyedRandom random(problem.seed,
                     {receiver.id, receiver.first_sample, sources.wants_links ? 1U : 0U});
  KeyedRandom ids(problem.seed, {receiver.id, receiver.first_sample, 3});
  Tally tally(receiver);
  Links links{receiver.id};
  links.sources.fill(no_element);

  for (std::uint32_t sample = 0; sample < receiver.samples; ++sample) {
    const float along = std::sqrt(draw(random));
    const float v = along * draw(random);
    const float u = along - v;
    const Vector32 origin = receiver.corner + receiver.edge1 * u + receiver.edge2 * v;
    const Vector32 direction = cosine_direction(receiver.normal, random);
    const auto hit = traced.opaque().first_hit(origin, direction, 0, far_away, ray_id(ids));
    const Rgb clear = traced.transmittance(origin, direction, hit ? hit->distance : far_away);
    ++findings.rays;

    Rgb seen = hit ? Rgb{} : traced.sky_towards(direction);
    if (hit && dot(direction, problem.patches[hit->triangle].normal) < 0) {
      const ElementId leaf = sources.leaf_at(hit->triangle, hit->u, hit->v);
      const Reflection& reflection = sources.reflections[leaf];
      seen = reflection.reflected + problem.material_of(hit->triangle).emission;
      if (hit->distance < reflection.reach) tally.add_near(leaf, reflection.reflected * clear);
      if (sources.wants_links && random.unit() < sum(clear) / 3) {
        links.sources.at(sample) = sources.source_at(hit->triangle, hit->u, hit->v, hit->distance);
      }
    }
    tally.add(
        sample, u, v,
        seen * clear + from_lamps_and_suns(traced, origin, receiver.normal, ids, findings.rays));
    tally.carry();
  }
  tally.report(findings);
  if (sources.wants_links) findings.links.push_back(links);
}

}  // namespace tessarun::radiosity
