#pragma once

// A time block cuts the areas that may change into bands, lays the bands end to end, and cuts that
// ribbon into sheets. So any width fills the vectors, and a narrow board has several bands side by
// side. Each patch is read with a margin as wide as the block is deep, which is spoilt by the end.

#include <vector>

#include "common/life/geometry.hpp"

namespace tessarun::life::tuned {

[[nodiscard]] constexpr Coord margin_bytes(int generations) { return divide_up(generations, 8); }

struct Patch {
  Box box;
  Coord offset = 0;  ///< Where its first byte lies in the sheet's rows.
};

struct Sheet {
  std::vector<Patch> patches;  ///< From left to right, with their tops in line.
  Coord height = 0;            ///< That of the tallest.
};

struct SheetJob {
  std::vector<Box> areas;
  int generations = 0;
  int sheet_bytes = 0;
  int threads = 1;

  bool operator==(const SheetJob&) const = default;
};

/// Sheets whose patches cover the areas once, with the height of band that should finish first.
[[nodiscard]] std::vector<Sheet> plan_sheets(const SheetJob& job);

/// How long those would take, in steps of one row of a sheet.
[[nodiscard]] double estimated_time(const SheetJob& job);

}  // namespace tessarun::life::tuned
