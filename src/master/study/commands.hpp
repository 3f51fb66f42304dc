#pragma once

#include "master/app/driver.hpp"

namespace tessarun::master::study {

/// `workloads` gives the commands that can be studied.
[[nodiscard]] std::unique_ptr<Driver> make_runner(std::vector<Workload> (*workloads)());
[[nodiscard]] std::unique_ptr<Driver> make_stepper();
[[nodiscard]] std::unique_ptr<Driver> make_reporter();

}  // namespace tessarun::master::study
