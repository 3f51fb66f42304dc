#pragma once

#include "master/app/driver.hpp"

namespace tessarun::master {

[[nodiscard]] std::unique_ptr<Driver> make_puzzle_solver();
[[nodiscard]] std::unique_ptr<Driver> make_puzzle_generator();
[[nodiscard]] std::unique_ptr<Driver> make_puzzle_estimator();
[[nodiscard]] std::unique_ptr<Driver> make_level_counter();
[[nodiscard]] std::unique_ptr<Driver> make_puzzle_searcher();
[[nodiscard]] std::unique_ptr<Driver> make_board_verifier();
[[nodiscard]] std::unique_ptr<Driver> make_board_shower();

}  // namespace tessarun::master
