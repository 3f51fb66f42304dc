#pragma once

#include "common/scene/lit_mesh.hpp"
#include "master/radiosity/passes.hpp"

namespace tessarun::master {

/// Puts the objects' light and the sensors' readings in the outcome, and in their CSV files.
void report_light(const RadiosityOptions& options, const radiosity::Model& model,
                  const radiosity::Solver& solver, Outcome& outcome);

/// Returns their lux. With an `overcast_lux` above 0, they get daylight factors.
std::vector<double> report_sensors(const RadiosityOptions& options, const radiosity::Solver& solver,
                                   double overcast_lux, Outcome& outcome);

void warn_of_lost_light(const radiosity::Solver& solver, Log& log);

void write_meshes(const RadiosityOptions& options, scene::LitMesh mesh, Isa isa, Threads& threads,
                  Outcome& outcome);

void report_work(const Job& job, const Passes& passes, Outcome& outcome);

}  // namespace tessarun::master
