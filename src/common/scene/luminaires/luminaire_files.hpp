#pragma once

#include "common/scene/scene.hpp"

namespace tessarun::scene {

/// EULUMDAT if its name ends in .ldt, and otherwise IES LM-63. Throws InputError, with the line and
/// the cause.
[[nodiscard]] Photometry read_photometry(const std::filesystem::path& path);

/// Luminaires as they light a scene.
struct PlacedLuminaires {
  Luminaires luminaires;
  /// Several to a luminaire, across its opening. Their candelas allow for the scene's unit.
  std::vector<Lamp> lamps;
  std::vector<std::filesystem::path> files;  ///< Those that the table names.
  double lumens = 0;
  std::vector<std::string> warnings;
};

/// The table is in docs/daylight.md. The scene's `bounds` serve only the warnings. Throws
/// InputError.
[[nodiscard]] PlacedLuminaires read_luminaires(const std::filesystem::path& table, Vector up,
                                               Unit unit, const Bounds& bounds);

}  // namespace tessarun::scene
