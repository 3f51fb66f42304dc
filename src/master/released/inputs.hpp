// Release 0.1 tied a checkpoint to its job by one hash, of the bytes that its structs then had.
// These functions make those bytes again from today's structs, member by member. Such a checkpoint
// is upgraded by its next save, which names its fields. They are frozen: tests/data has a
// checkpoint for each.
#pragma once

#include <optional>

#include "common/store/layout.hpp"

namespace tessarun {

// clang-format off
namespace life { struct Box; struct Setup; struct Soup; }
namespace puzzle { struct Hint; struct Part; struct Puzzle; enum class Method : std::uint8_t; }
namespace radiosity { struct Accuracy; struct Model; struct Sensor; }
namespace render { class FrameSequence; struct Geometry; }
// clang-format on

namespace master::released {

/// What Boost put before the first object of each class in an archive.
inline const Bytes class_head(5, '\0');

[[nodiscard]] Bytes solve_inputs(const puzzle::Puzzle& puzzle,
                                 const std::vector<puzzle::Hint>& hints, puzzle::Method method,
                                 std::uint64_t solutions_to_keep,
                                 const std::optional<puzzle::Part>& part, bool wants_any);
[[nodiscard]] Bytes search_inputs(const puzzle::Puzzle& puzzle,
                                  const std::vector<puzzle::Hint>& hints);

/// That release took a #CXRLE after a comment, and a job that it began goes on that way.
inline constexpr const char* late_cxrle_field = "a #CXRLE after a comment";
[[nodiscard]] bool took_late_cxrle(const std::filesystem::path& checkpoint);

/// It kept the true cells of a B0 rule, and so does a job that it began. The checkpoint of
/// any other has this field.
inline constexpr const char* b0_field = "the cells of a B0 rule";
[[nodiscard]] bool took_b0_literally(const std::filesystem::path& checkpoint);

/// These follow the steps and the settings of the recorder.
[[nodiscard]] Bytes life_inputs(const life::Setup& setup, const life::Soup& soup,
                                const life::Box& live, std::uint32_t text_checksum);

[[nodiscard]] Bytes radiosity_inputs(const radiosity::Model& model,
                                     const radiosity::Accuracy& accuracy,
                                     const std::vector<radiosity::Sensor>& sensors);

/// The output's format follows these, or the repeats of `render collect`.
[[nodiscard]] Bytes render_inputs(const render::Geometry& geometry,
                                  const render::FrameSequence& sequence);

}  // namespace master::released
}  // namespace tessarun
