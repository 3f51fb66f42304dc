#pragma once

#include "master/render/frame_writer.hpp"
#include "master/render/input.hpp"
#include "master/render/rounds.hpp"
#include "master/resume/resumable.hpp"

namespace tessarun::master {

/// Hands out whole frames, so that no barrier follows each and their pixels never travel.
class FramesInFlight {
 public:
  /// `most` frames may be begun and not yet taken in their order; 0 chooses.
  FramesInFlight(const Job& job, const render::FrameSequence& sequence, FrameWriter& writer,
                 int most);

  /// Whether the film from frame `first` would be done sooner this way than in split frames.
  [[nodiscard]] bool pay_off(int first) const;

  /// Draws the film from frame `first`, and gives each frame to the writer and then its pixels'
  /// hash to `take`, in their order. A stop drops those that follow a gap.
  Ending run(RenderFarm& farm, RoundLoop& loop, int first,
             const std::function<void(std::uint64_t)>& take);

 private:
  const Job& job_;
  const render::FrameSequence& sequence_;
  FrameWriter& writer_;
  int window_;
};

}  // namespace tessarun::master
