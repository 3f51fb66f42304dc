#pragma once

#include "master/life/course.hpp"
#include "master/life/start.hpp"

namespace tessarun::master {

/// Adds the state of the board, the work and each rank's times to a run's outcome, whose ending
/// must be set. Returns its summary of the cells.
life::CellSummary report_life(const Job& job, const LifeStart& start, LifeBoard& board,
                              const LifeCourse& course, Outcome& outcome);

}  // namespace tessarun::master
