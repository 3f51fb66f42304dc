#pragma once

#include "master/app/driver.hpp"
#include "master/farm/scheduler.hpp"

namespace tessarun::master {

/// Adds the tasks, splits, load imbalance and each rank's share to a run's outcome.
void add_farm_figures(Outcome& outcome, const FarmStats& stats, const farm::WorkerMap& worker_map);

}  // namespace tessarun::master
