#pragma once

#include <memory>

#include "master/app/driver.hpp"

namespace tessarun::master {

[[nodiscard]] std::unique_ptr<Driver> make_radiosity_solver();

}  // namespace tessarun::master
