#include "master/render/frame_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "common/io/files.hpp"
#include "common/store/sealed_file.hpp"
#include "common/text/errors.hpp"

namespace tessarun::master {
namespace {

namespace fs = std::filesystem;
using image::Format;

// Enough to hide the wait for the disk.
constexpr std::size_t files_in_flight = 4;

std::optional<Format> format_by_name(const fs::path& output) {
  static const std::map<std::string, Format> formats{
      {".png", Format::png}, {".exr", Format::exr}, {".gif", Format::gif}, {".y4m", Format::y4m}};
  if (output.empty()) return Format::none;
  if (output == "-") return Format::y4m;
  const auto found = formats.find(extension_of(output));
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

Format FrameWriter::format_for(const fs::path& output, std::optional<Format> frame_format) {
  if (const std::optional<Format> named = format_by_name(output)) {
    if (frame_format && frame_format != named)
      throw InputError("--format is for a folder of frames; name one with -o DIR");
    return *named;
  }
  constexpr std::array others{".mp4",  ".mkv", ".mov",  ".avi",  ".webm", ".jpg",
                              ".jpeg", ".tif", ".tiff", ".bmp",  ".webp", ".apng",
                              ".tga",  ".ppm", ".hdr",  ".html", ".svg",  ".pdf"};
  if (std::ranges::count(others, extension_of(output)) > 0) {
    throw InputError(output,
                     "name a folder, or a .png, .exr, .gif or .y4m file; for other formats, pipe "
                     "-o - into ffmpeg -i -");
  }
  return frame_format.value_or(Format::png);
}

FrameWriter::FrameWriter(fs::path output, const image::OutputSpec& spec, int frames, Mark start,
                         bool can_resume, bool may_use_threads)
    : output_(std::move(output)),
      spec_(spec),
      frames_(frames),
      is_folder_(!format_by_name(output_)),
      launch_(may_use_threads ? std::launch::async : std::launch::deferred),
      mark_(start) {
  if (spec.format == Format::none) return;
  const bool is_stream = spec.format == Format::gif || spec.format == Format::y4m;
  if (!is_stream && !is_folder_ && frames > 1) {
    throw InputError(
        output_,
        fmt::format(
            "one picture cannot hold {} frames; give --frames 1, or name a folder or a .gif",
            frames));
  }
  if (is_stream && !(start.frames == frames && !fs::exists(GrowingFile::draft_of(output_)))) {
    stream_.emplace(output_, start.stream_bytes, can_resume);
    return;
  }
  if (start.frames > 0) require_written(start, is_stream);
  if (is_folder_) open_folder();
  require_writable(path_of(0));
}

void FrameWriter::require_written(const Mark& start, bool is_stream) const {
  for (int frame = is_stream ? start.frames - 1 : 0; frame < start.frames; ++frame) {
    const fs::path path = path_of(frame);
    const auto is_ours = [&] {
      return is_stream ? fs::file_size(path) == start.stream_bytes
                       : hash_of(read_file(path)) == start.last_hash;
    };
    if (fs::is_regular_file(path) && (frame < start.frames - 1 || is_ours())) continue;
    throw InputError(path,
                     "the checkpoint counts it as written, but it is missing or changed; give the "
                     "earlier run's -o, or remove the checkpoint to start again");
  }
}

bool FrameWriter::is_still(const fs::path& output) {
  return format_by_name(output) == Format::png || format_by_name(output) == Format::exr;
}

void FrameWriter::open_folder() const {
  std::error_code error;
  fs::create_directories(output_, error);
  if (error) throw InputError(output_, "cannot make this folder: " + error.message());
  remove_drafts(output_ / "frame_");
}

fs::path FrameWriter::path_of(int frame) const {
  return is_folder_ ? output_ / fmt::format("frame_{:06}.{}", frame,
                                            spec_.format == Format::exr ? "exr" : "png")
                    : output_;
}

bool FrameWriter::has_stale_frames() const { return is_folder_ && fs::exists(path_of(frames_)); }

void FrameWriter::add(std::vector<Bytes> strips) {
  wait_until(stream_ ? 0 : files_in_flight - 1);
  writes_.push_back(std::async(launch_, [this, frame = mark_.frames++, strips = std::move(strips)] {
    return write(frame, strips);
  }));
}

std::uint64_t FrameWriter::write(int frame, const std::vector<Bytes>& strips) {
  const Bytes code = image::join_strips(spec_, strips, frame);
  if (!stream_) {
    write_file(path_of(frame), code);
    return hash_of(code);
  }
  if (frame == 0) stream_->append(image::stream_head(spec_));
  stream_->append(code);
  if (frame == frames_ - 1) stream_->append(image::stream_tail(spec_));
  return 0;
}

void FrameWriter::wait_until(std::size_t most_writes) {
  for (; writes_.size() > most_writes && !failure_; writes_.pop_front()) {
    try {
      mark_.last_hash = writes_.front().get();
    } catch (const std::system_error&) {
      failure_ = std::current_exception();
    }
  }
  if (failure_) std::rethrow_exception(failure_);
}

FrameWriter::Mark FrameWriter::settle() {
  wait_until(0);
  if (stream_) mark_.stream_bytes = stream_->sync();
  return mark_;
}

void FrameWriter::finish() {
  if (stream_) stream_->commit();
}

}  // namespace tessarun::master
