// A room of spheres on one core: rays a second against the reference kernel, and then time and
// memory at two numbers of triangles.

#include <fmt/core.h>
#include <sys/resource.h>

#include "bench/contest.hpp"
#include "common/radiosity/sampling.hpp"
#include "support/rooms.hpp"

namespace {

using namespace tessarun;
using namespace tessarun::test;

/// Each sphere has 960 triangles, and stands a little in the floor.
Rooms room_of_spheres(int spheres) {
  Rooms rooms;
  rooms.object("room", grey(0.7F)).room({}, {10, 3, 10});
  rooms.object("lamp", grey(0, 100)).quad({4, 3, 4}, {2, 0, 0}, {0, 0, 2});
  const int row = static_cast<int>(std::ceil(std::sqrt(spheres)));
  const double pitch = 10.0 / row;
  for (int index = 0; index < spheres; ++index) {
    const auto [z, x] = std::div(index, row);
    rooms.object(std::to_string(index), grey(0.6F))
        .sphere(Vector{x + 0.5, 0.28, z + 0.5} * pitch, 0.3 * pitch, 16);
  }
  return rooms;
}

/// Of 64 samples at each leaf of a finished solve.
void compare_kernels() {
  const Bake bake(room_of_spheres(4), {.accuracy = {0.05, 1024}});
  const auto rays_per_second = [&bake](radiosity::Method method, Isa isa) {
    radiosity::Problem problem = bake.model.problem;
    problem.method = method;
    problem.isa = isa;
    radiosity::Kernel kernel(problem);
    kernel.begin_round(radiosity::SourceFeed().changes_in(
        bake.model, bake.solver.state().solution, radiosity::Sight::exact, bake.solver.threads()));
    radiosity::Batch work = first_pass(bake.model, bake.solver.state().solution).take();
    for (radiosity::Receiver& receiver : work.receivers) receiver.samples = 64;
    radiosity::Findings findings;
    const double seconds = bench::seconds_for([&] { kernel.advance(work, findings, UINT64_MAX); });
    return static_cast<double>(findings.rays) / seconds;
  };
  std::vector<bench::Entrant> entrants{
      {"reference",
       [&] { return rays_per_second(radiosity::Method::reference, supported_isas().back()); }}};
  for (const Isa isa : supported_isas())
    entrants.push_back({std::string(name_of(isa)),
                        [&, isa] { return rays_per_second(radiosity::Method::tuned, isa); },
                        {"reference"}});
  bench::hold_contest("Radiosity: rays a second", entrants);
}

}  // namespace

int main() try {
  compare_kernels();
  double first_seconds = 0;
  for (const int spheres : {31, 313}) {
    const Rooms rooms = room_of_spheres(spheres);
    const double start = steady_seconds();
    const Bake bake(rooms);
    const std::size_t faces = bake.mesh().faces.size();
    const double seconds = steady_seconds() - start;
    if (first_seconds == 0) first_seconds = seconds;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print(
        "{:>7} triangles: {:>7} faces, {:>9} rays, {:5.2f} s ({:.1f}x), peak memory {} MiB\n",
        rooms.scene.triangles.size(), faces, bake.rays, seconds, seconds / first_seconds,
        usage.ru_maxrss / 1024);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
