#pragma once

#include <memory>

#include "master/app/driver.hpp"

namespace tessarun::master {

[[nodiscard]] std::unique_ptr<Driver> make_life_runner();
[[nodiscard]] std::unique_ptr<Driver> make_life_player();
[[nodiscard]] std::unique_ptr<Driver> make_census_taker();

}  // namespace tessarun::master
