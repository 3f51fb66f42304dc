#pragma once

#include <deque>
#include <future>

#include "common/render/whole_frame.hpp"
#include "master/app/driver.hpp"
#include "master/outputs/file_series.hpp"

namespace tessarun::master {

/// Where a film goes: a folder of frames, one still, a GIF or a y4m stream. Files are written
/// beside the rendering, and a failure to write throws WriteError from then on.
class FrameWriter {
 public:
  /// What `output` asks for; a folder gets `frame_format`. Claims it. Throws InputError.
  [[nodiscard]] static image::Format claim(Outputs& outputs, const std::filesystem::path& output,
                                           std::optional<image::Format> frame_format);
  [[nodiscard]] static bool is_still(const std::filesystem::path& output);
  /// Whether it goes to a reader as it is made, and so cannot be resumed.
  [[nodiscard]] static bool is_stream(const std::filesystem::path& output);

  struct Mark {
    int frames = 0;
    std::uint64_t file_bytes = 0;
    std::uint64_t last_hash = 0;  ///< Of the last frame's file, if it has one.
    std::uint64_t digest = 0;     ///< As in Written.
  };

  /// Continues from what an earlier run had settled, or else starts afresh. Throws InputError.
  FrameWriter(const Job& job, std::filesystem::path output, const image::OutputSpec& spec,
              int frames, const Owner& owner, Mark start);

  [[nodiscard]] const image::OutputSpec& spec() const { return spec_; }

  // Each takes the next frame.
  void add(std::vector<Bytes> strips);
  void add(render::FinishedFrame frame);

  /// Where a worker may write that frame itself, or else empty.
  [[nodiscard]] std::filesystem::path file_of(int frame) const {
    return series_ ? series_->path_of(frame) : "";
  }

  /// Waits until all that was added is on the disk.
  Mark settle();

  /// After the last frame has settled.
  void finish();

 private:
  /// Returns the hash of its file, if it has one.
  std::uint64_t write(int frame, const Bytes& code);
  /// `task` takes the frame's number, and returns what write() does.
  template <class Task>
  void start(std::launch launch, Task task);
  void wait_until(std::size_t most_writes);

  std::filesystem::path output_;
  image::OutputSpec spec_;
  int frames_;
  const mpi::World& world_;
  std::launch background_ = world_.allows_threads() ? std::launch::async : std::launch::deferred;
  Mark mark_;
  std::optional<GrowingFile> file_;
  std::optional<FileSeries> series_;
  std::exception_ptr failure_;
  std::deque<std::future<std::uint64_t>> writes_;  ///< Last, so that they end first.
};

}  // namespace tessarun::master
