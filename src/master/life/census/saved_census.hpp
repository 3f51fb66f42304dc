#pragma once

#include "common/life/census/kernel.hpp"
#include "common/store/layout.hpp"
#include "master/app/driver.hpp"

namespace tessarun {

template <>
struct StoredLayout<life::census::Tally>
    : Fields<&life::census::Tally::soups, &life::census::Tally::objects,
             &life::census::Tally::samples, &life::census::Tally::lifespans,
             &life::census::Tally::longest, &life::census::Tally::final_populations,
             &life::census::Tally::population_sums, &life::census::Tally::square_sums> {};
template <>
struct StoredLayout<life::census::Kernel::Task>
    : Fields<&life::census::Kernel::Task::ensemble, &life::census::Kernel::Task::next,
             &life::census::Kernel::Task::end, &life::census::Kernel::Task::begun> {};

namespace master {

/// Its payload is the tallies, and then the tasks that remain.
inline constexpr SealedFormat census_checkpoint_format{
    .magic = "TESSSOUP", .noun = "census checkpoint", .version = 1, .last_without_fields = 0};

std::optional<double> describe_census(Unsealed& file, Outcome& outcome);

}  // namespace master
}  // namespace tessarun
