#pragma once

#include <deque>
#include <exception>
#include <filesystem>
#include <future>
#include <optional>
#include <vector>

#include "common/image/strips.hpp"
#include "common/io/growing_file.hpp"

namespace tessarun::master {

/// Where a film goes: a folder of frames, one still, a GIF or a y4m stream. Files are written
/// beside the rendering, and failures to write throw std::system_error from then on.
class FrameWriter {
 public:
  /// What `output` asks for. A folder gets `frame_format`. Throws InputError.
  [[nodiscard]] static image::Format format_for(const std::filesystem::path& output,
                                                std::optional<image::Format> frame_format);

  [[nodiscard]] static bool is_still(const std::filesystem::path& output);

  struct Mark {
    int frames = 0;
    std::uint64_t stream_bytes = 0;
    std::uint64_t last_hash = 0;  ///< Of the last frame's code.
  };

  /// Continues from what an earlier run had settled, or else starts afresh. A stream that is left
  /// unfinished is kept only if it `can_resume`. Throws InputError.
  FrameWriter(std::filesystem::path output, const image::OutputSpec& spec, int frames, Mark start,
              bool can_resume, bool may_use_threads);
  FrameWriter(const FrameWriter&) = delete;
  FrameWriter& operator=(const FrameWriter&) = delete;
  ~FrameWriter() = default;

  [[nodiscard]] const image::OutputSpec& spec() const { return spec_; }
  /// Whether a folder holds frames past this film's last.
  [[nodiscard]] bool has_stale_frames() const;

  /// The next frame.
  void add(std::vector<Bytes> strips);

  /// Waits until all that was added is on the disk.
  Mark settle();

  /// After the last frame has settled.
  void finish();

 private:
  [[nodiscard]] std::filesystem::path path_of(int frame) const;
  void open_folder() const;
  void require_written(const Mark& start, bool is_stream) const;
  /// Returns the hash of its code.
  std::uint64_t write(int frame, const std::vector<Bytes>& strips);
  void wait_until(std::size_t most_writes);

  std::filesystem::path output_;
  image::OutputSpec spec_;
  int frames_;
  bool is_folder_;
  std::launch launch_;
  Mark mark_;
  std::optional<GrowingFile> stream_;
  std::exception_ptr failure_;
  std::deque<std::future<std::uint64_t>> writes_;
};

}  // namespace tessarun::master
