#include "master/render/frame_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "common/io/files.hpp"
#include "common/system/contract.hpp"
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

fs::path pattern_in(const fs::path& folder, Format format) {
  return folder / (format == Format::exr ? "frame_N.exr" : "frame_N.png");
}

}  // namespace

Format FrameWriter::claim(Outputs& outputs, const fs::path& output,
                          std::optional<Format> frame_format) {
  if (const std::optional<Format> named = format_by_name(output)) {
    if (frame_format && frame_format != named)
      throw InputError("--format is for a folder of frames; name one with -o DIR");
    if (output.empty() || GrowingFile::is_stream(output)) return *named;
    require_writable(output);
    outputs.claim_file(output);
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
  const Format format = frame_format.value_or(Format::png);
  FileSeries::claim(outputs, pattern_in(output, format));
  return format;
}

bool FrameWriter::is_still(const fs::path& output) {
  return format_by_name(output) == Format::png || format_by_name(output) == Format::exr;
}

bool FrameWriter::is_stream(const fs::path& output) {
  return !is_still(output) && GrowingFile::is_stream(output);
}

FrameWriter::FrameWriter(const Job& job, fs::path output, const image::OutputSpec& spec, int frames,
                         const Owner& owner, Mark start)
    : output_(std::move(output)),
      spec_(spec),
      frames_(frames),
      world_(job.context.world),
      mark_(start) {
  if (spec.format == Format::none) return;
  if (spec.format == Format::gif || spec.format == Format::y4m) {
    file_.emplace(job.outputs, output_, owner,
                  Written{.count = start.file_bytes, .digest = start.digest},
                  start.frames == frames);
    return;
  }
  if (is_still(output_) && frames > 1) {
    throw InputError(
        output_,
        fmt::format(
            "one picture cannot hold {} frames; give --frames 1, or name a folder or a .gif",
            frames));
  }
  // A digest vouches for all the frames. Without one, the last must.
  const fs::path last = is_still(output_)
                            ? output_
                            : output_ / fmt::format("frame_{:06}.{}", start.frames - 1,
                                                    spec.format == Format::exr ? "exr" : "png");
  if (start.frames > 0 && start.digest == 0 &&
      !(is_regular_file(last) && hash_of(read_file(last)) == start.last_hash))
    refuse_changed_output(last);
  if (is_still(output_)) return;
  series_.emplace(
      job.outputs, FileSeries::Names{.pattern = pattern_in(output_, spec.format), .digits = 6},
      owner, Written{.count = static_cast<std::uint64_t>(start.frames), .digest = start.digest},
      job.log);
}

template <class Task>
void FrameWriter::start(std::launch launch, Task task) {
  TESSARUN_EXPECTS(mark_.frames < frames_);
  wait_until(file_ ? 0 : files_in_flight - 1);
  writes_.push_back(std::async(launch, std::move(task), mark_.frames++));
}

void FrameWriter::add(std::vector<Bytes> strips) {
  start(background_, [this, strips = std::move(strips)](int frame) {
    return write(frame, image::join_strips(spec_, strips, frame));
  });
}

void FrameWriter::add(render::FinishedFrame frame) {
  if (spec_.format == Format::none) return;
  if (!frame.file_hash)
    return start(background_,
                 [this, code = std::move(frame.code)](int number) { return write(number, code); });
  start(std::launch::deferred, [this, hash = *frame.file_hash](int number) {
    series_.value().count(number, hash);
    return hash;
  });
}

std::uint64_t FrameWriter::write(int frame, const Bytes& code) {
  if (!file_) {
    series_ ? series_->write(frame, code) : write_file(output_, code);
    return hash_of(code);
  }
  if (frame == 0) file_->append(image::stream_head(spec_));
  file_->append(code);
  if (frame == frames_ - 1) file_->append(image::stream_tail(spec_));
  return 0;
}

void FrameWriter::wait_until(std::size_t most_writes) {
  for (; writes_.size() > most_writes && !failure_; writes_.pop_front()) {
    const mpi::Phase phase(world_, "write");
    try {
      mark_.last_hash = writes_.front().get();
    } catch (const WriteError&) {
      failure_ = std::current_exception();
    }
  }
  if (failure_) std::rethrow_exception(failure_);
}

FrameWriter::Mark FrameWriter::settle() {
  wait_until(0);
  if (series_) mark_.digest = series_->written().digest;
  if (file_) {
    const Written written = file_->sync();
    mark_.file_bytes = written.count;
    mark_.digest = written.digest;
  }
  return mark_;
}

void FrameWriter::finish() {
  TESSARUN_EXPECTS(writes_.empty() && mark_.frames == frames_);
  if (file_) file_->commit();
  if (series_) series_->commit();
}

}  // namespace tessarun::master
