// Weather and luminaire files, made from formulas.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tessarun::test {

/// The global, direct and diffuse fields of a record, by its day of the year and its hour from 1.
using Radiation = std::function<std::string(int day, int hour)>;

/// At 40° north, on its time zone's meridian.
[[nodiscard]] std::string epw_text(const Radiation& radiation, int days = 365,
                                   int records_an_hour = 1);

/// By radians from the aim, and around it.
using Candelas = std::function<double(double, double)>;

/// Type C, every 5 degrees down to 180, with a square opening of this side in metres.
[[nodiscard]] std::string ies_text(const Candelas& candelas, const std::vector<int>& planes,
                                   double side = 0);

/// With 24 planes, of which the symmetry lists some, and a lamp of 2000 lm.
[[nodiscard]] std::string eulumdat_text(const Candelas& candelas, int symmetry);

/// Every 15 degrees.
[[nodiscard]] std::vector<int> planes_between(int first, int last);

}  // namespace tessarun::test
