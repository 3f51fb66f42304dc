#pragma once

#include "common/radiosity/annual/year_kernel.hpp"
#include "common/store/layout.hpp"
#include "master/app/driver.hpp"

namespace tessarun {

template <>
struct StoredLayout<radiosity::SensorYear>
    : Fields<&radiosity::SensorYear::sensor, &radiosity::SensorYear::mean_lux,
             &radiosity::SensorYear::relative_error, &radiosity::SensorYear::autonomous_hours,
             &radiosity::SensorYear::dim_hours, &radiosity::SensorYear::bright_hours,
             &radiosity::SensorYear::sun_hours, &radiosity::SensorYear::lux> {};
template <>
struct StoredLayout<radiosity::YearFindings>
    : Fields<&radiosity::YearFindings::sensors, &radiosity::YearFindings::grid_sums,
             &radiosity::YearFindings::rays> {};
template <>
struct StoredLayout<radiosity::YearKernel::Task>
    : Packed<&radiosity::YearKernel::Task::next, &radiosity::YearKernel::Task::end> {};

namespace master {

/// Its payload is the number of sensors, the findings, the tasks that remain, Embree's instruction
/// set and the CPUs' makers.
inline constexpr SealedFormat year_checkpoint_format{.magic = "TESSYEAR",
                                                     .noun = "annual daylight checkpoint",
                                                     .version = 1,
                                                     .last_without_fields = 0};

std::optional<double> describe_year(Unsealed& file, Outcome& outcome);

[[nodiscard]] std::unique_ptr<Driver> make_annual_solver();

}  // namespace master
}  // namespace tessarun
