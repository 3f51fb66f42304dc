#include <gmock/gmock.h>

#include <barrier>
#include <numeric>
#include <thread>

#include "support/rooms.hpp"

namespace tessarun::test {
namespace {

using radiosity::Bounces;

/// With a rug and a patch of sun, at whose edges shades end.
Rooms sunny_corner() {
  Rooms rooms;
  rooms.object("floor", grey(0.8F)).quad({}, {0, 0, 3}, {3, 0, 0});
  rooms.object("walls", grey(0.7F)).quad({}, {3, 0, 0}, {0, 2, 0}).quad({}, {0, 2, 0}, {0, 0, 3});
  rooms.object("rug", grey(0.3F)).quad({1, 0.002, 1}, {0, 0, 1}, {1, 0, 0});
  rooms.object("ball", grey(0.6F)).sphere({2.2, 0.4, 0.7}, 0.4, 6);
  return rooms;
}

const BakeSettings in_the_sun{.lighting = {.suns = {{unit(Vector{1, 2, 1.5}), {900, 800, 700}}}},
                              .accuracy = {0.015, 64}};

const Bake& lone_bake() {
  static const Bake bake(sunny_corner(), in_the_sun);
  return bake;
}

void expect_the_lone_mesh(const scene::LitMesh& mesh) {
  static const scene::LitMesh lone = lone_bake().mesh();
  ASSERT_GT(lone.faces.size(), 4 * Threads::chunk_size);
  EXPECT_TRUE(mesh.faces == lone.faces);
  EXPECT_TRUE(mesh.positions == lone.positions);
  EXPECT_TRUE(mesh.radiosity == lone.radiosity);
  EXPECT_EQ(mesh.white, lone.white);
}

/// Threads in the place of ranks. Each has only its own part of the lists.
class FakeTeam final : public radiosity::Solver::Helpers {
 public:
  explicit FakeTeam(std::size_t members) : members_(members) {}

  void alert(const Bounces& /*bounces*/) override {}
  bool begin(const Bounces& bounces) override {
    whole_ = bounces;
    return true;
  }

  std::optional<Bounces::Result> end(std::span<Rgb> gains) override {
    std::vector<std::span<std::uint8_t>> records(members_);
    std::vector<Bounces::Result> results(members_);
    std::barrier barrier(static_cast<std::ptrdiff_t>(members_));
    const auto serve = [&](std::size_t member) {
      const auto pool = [&](std::span<std::uint8_t> own, std::size_t bytes) {
        records[member] = own;
        barrier.arrive_and_wait();
        for (std::size_t other = 0; other < members_; ++other) {
          if (other == member) continue;
          std::copy(records[other].data() + first_chunk(other) * bytes,
                    records[other].data() + first_chunk(other + 1) * bytes,
                    own.data() + first_chunk(other) * bytes);
        }
        barrier.arrive_and_wait();
      };
      Bounces part = whole_;
      part.first_chunk = first_chunk(member);
      part.gatherers = part_of(member, whole_.gatherers);
      part.links = part_of(member, whole_.links);
      part.impulses = part_of(member, whole_.impulses);
      results[member] =
          part.follow(part_of(member, gains), *Threads::make(Threading::threads, 1), pool);
    };
    {
      std::vector<std::jthread> threads;
      threads.reserve(members_);
      for (std::size_t member = 0; member < members_; ++member) threads.emplace_back(serve, member);
    }
    EXPECT_EQ(results.front().share_gained, results.back().share_gained);
    EXPECT_GE(first_chunk(members_), members_);
    return results.back();
  }

 private:
  [[nodiscard]] std::size_t first_chunk(std::size_t member) const {
    return Threads::chunks_in(whole_.elements.size()) * member / members_;
  }
  template <class Item>
  [[nodiscard]] std::span<Item> part_of(std::size_t member, std::span<Item> all) const {
    return all.first(std::min(first_chunk(member + 1) * Threads::chunk_size, all.size()))
        .subspan(first_chunk(member) * Threads::chunk_size);
  }

  std::size_t members_;
  Bounces whole_;
};

TEST(RadiositySharing, ThreadsAndATeamChangeNoBitOfTheMesh) {
  FakeTeam team(3);
  BakeSettings settings = in_the_sun;
  settings.threads = 3;
  expect_the_lone_mesh(Bake(sunny_corner(), settings).mesh());
  settings.helpers = &team;
  expect_the_lone_mesh(Bake(sunny_corner(), settings).mesh());
}

TEST(RadiositySharing, AbsorbingAheadChangesNoBitOfTheMesh) {
  BakeSettings settings = in_the_sun;
  settings.groups_between_looks = 3000;
  expect_the_lone_mesh(Bake(sunny_corner(), settings).mesh());
  FakeTeam team(2);
  settings.helpers = &team;
  expect_the_lone_mesh(Bake(sunny_corner(), settings).mesh());
}

// A checkpoint in the middle of a pass holds that state, and all the pass's findings.
TEST(RadiositySharing, AbsorbingAheadLeavesTheStateAsTheRoundBegan) {
  using radiosity::Solver;
  const radiosity::Model& model = lone_bake().model;
  radiosity::Kernel kernel(model.problem);
  Solver solver(model, {0.1, 32}, {});
  const auto light = [&] {
    std::vector<Rgb> irradiances;
    for (const auto& each : solver.state().solution.illuminations)
      irradiances.push_back(each.irradiance);
    return irradiances;
  };
  while (solver.phase() != Solver::Phase::done) {
    const std::vector<Rgb> before = light();
    kernel.begin_round(solver.source_changes());
    radiosity::Batch work = solver.work().take();
    radiosity::Findings findings;
    kernel.advance(work, findings, UINT64_MAX);
    solver.absorb_ahead(findings);
    EXPECT_TRUE(light() == before);
    solver.absorb(std::move(findings));
    EXPECT_FALSE(light() == before);
  }
}

TEST(RadiositySharing, TheFansAreTheSameHoweverFarRankZeroHasSpeculated) {
  for (const int steps : {2, 1000}) expect_the_lone_mesh(lone_bake().mesh(steps));
}

// Left out, it would be multiplied by 1 / (1 - reflectance) in a room of even light.
TEST(RadiositySharing, TheLinksCarryWhatRoundingHidesFromTheRays) {
  using radiosity::Sight;
  Rooms rooms;
  rooms.object("furnace", grey(0.5F, 1)).room({}, {1, 1, 1});
  const Bake bake(rooms, {.accuracy = {0.1, 32}});
  radiosity::Solution solution = bake.solver.state().solution;
  // With 7 bits after the point, the 1.003 that is reflected is sent as 1.
  for (auto& illumination : solution.illuminations) illumination.irradiance = Rgb{1, 1, 1} * 2.006F;
  Threads& threads = bake.solver.threads();
  const auto sent = radiosity::SourceFeed().changes_in(bake.model, solution, Sight::rough, threads);
  EXPECT_EQ(sent.roughly_reflected.at(0).full().y, 1);

  const radiosity::SolutionStats stats(bake.model, solution, {}, threads);
  radiosity::Gatherers gatherers(bake.model, solution, 0.001F, threads);
  for (const auto& [sight, hidden] : {std::pair(Sight::rough, 0.003), {Sight::exact, 0.0}}) {
    gatherers.look_ahead(stats, sight);
    gatherers.set_impulses();
    const Bounces bounces = gatherers.bounces(0.01);
    EXPECT_NEAR(bounces.impulses.front().change.y, hidden, 1e-6);
    EXPECT_NEAR(bounces.impulses.back().change.x, hidden, 1e-6);
  }
}

TEST(RadiosityBacklog, HandsOutEachQuotaOnceHoweverFarItIsPlanned) {
  using radiosity::Backlog;
  constexpr std::uint32_t candidates = 50'000;
  // Long stretches have no quota, and the last is one.
  const auto samples_of = [](std::size_t id) { return id / 9000 % 2 == 1 ? 0U : 16U << id % 3; };
  const auto plan = [&](std::size_t begin, std::size_t end, std::vector<Backlog::Quota>& quotas) {
    for (auto id = static_cast<std::uint32_t>(begin); id < end; ++id) {
      if (samples_of(id) > 0) quotas.push_back({id, samples_of(id)});
    }
  };
  std::vector<std::uint32_t> expected(candidates);
  std::iota(expected.begin(), expected.end(), 0);
  std::erase_if(expected, [&](std::uint32_t id) { return samples_of(id) == 0; });
  for (const bool plans_ahead : {false, true}) {
    Backlog backlog(candidates, plan, [](std::span<const Backlog::Quota> quotas) {
      radiosity::Batch batch;
      for (const Backlog::Quota& quota : quotas)
        batch.receivers.push_back({.id = quota.id, .samples = quota.samples});
      return batch;
    });
    std::vector<std::uint32_t> taken;
    while (!backlog.is_empty()) {
      const radiosity::Batch batch = backlog.take(1000);
      EXPECT_LT(radiosity::Kernel::weight(batch), 1064);
      for (const radiosity::Receiver& receiver : batch.receivers) taken.push_back(receiver.id);
      if (plans_ahead) backlog.plan_more();
    }
    EXPECT_TRUE(taken == expected);
    EXPECT_EQ(backlog.samples(), 0);
  }
}

}  // namespace
}  // namespace tessarun::test
