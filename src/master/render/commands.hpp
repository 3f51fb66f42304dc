#pragma once

#include "master/resume/show.hpp"

namespace tessarun::master {

[[nodiscard]] std::unique_ptr<Driver> make_renderer();
[[nodiscard]] std::unique_ptr<Driver> make_cost_collector();
[[nodiscard]] std::unique_ptr<Driver> make_model_trainer();
[[nodiscard]] std::unique_ptr<Driver> make_split_comparer();

[[nodiscard]] std::vector<StoredKind> render_stored_kinds();

}  // namespace tessarun::master
