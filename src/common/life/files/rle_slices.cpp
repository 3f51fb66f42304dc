#include "common/life/files/rle_slices.hpp"

#include "common/life/files/readers.hpp"
#include "common/text/errors.hpp"

namespace tessarun::life {
namespace {

// A slice's cells are held in memory on their way to their owners.
constexpr double most_cells_in_a_slice = 2e9;

/// Just after the first $ among these bytes.
std::optional<Coord> row_start_in(const std::filesystem::path& path, Range bytes) {
  TextSource text(path, bytes.begin, bytes.end);
  for (int character = text.get(); character != TextSource::end; character = text.get()) {
    if (character == '$') return static_cast<Coord>(text.offset().value());
  }
  return std::nullopt;
}

}  // namespace

std::optional<RleHead> read_rle_head(const std::filesystem::path& path) {
  const RunSink no_sink;
  Reading reading{TextSource(path), no_sink};
  if (!reading.text.offset() || read_preamble(reading) != read_rle) return std::nullopt;
  read_rle_header(reading);
  return RleHead{
      reading.pattern,
      {static_cast<Coord>(reading.text.offset().value()), static_cast<Coord>(file_size(path))}};
}

RleSlice scan_slice(const std::filesystem::path& path, Range body, Range cut) {
  const std::optional<Coord> begin = cut.begin == body.begin ? body.begin : row_start_in(path, cut);
  if (!begin) return {.is_plain = true};
  RleSlice slice{{*begin, row_start_in(path, {cut.end, body.end}).value_or(body.end)}};
  double cells = 0;
  const RunSink count = [&](Range run, Coord /*y*/) { cells += static_cast<double>(run.size()); };
  Reading reading{TextSource(path, slice.bytes.begin, slice.bytes.end), count};
  try {
    const RleBody found = read_rle_body(reading);
    slice.is_plain = !found.has_comments && cells <= most_cells_in_a_slice;
    slice.is_closed = found.is_closed;
    slice.rows_ended = found.rows_ended;
    slice.live = reading.pattern.live;
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it may be text after the !.
  }
  slice.crc = {reading.text.finish(), static_cast<std::uint64_t>(slice.bytes.size())};
  return slice;
}

std::optional<Pattern> join_slices(const std::filesystem::path& path, const RleHead& head,
                                   std::vector<RleSlice>& slices) {
  Pattern pattern = head.pattern;
  Crc crc = Crc::of_file(path, 0, head.body.begin);
  Coord rows_ended = 0;
  bool is_closed = false;
  for (RleSlice& slice : slices) {
    crc.append(slice.crc);
    if (is_closed) slice = {.is_plain = true, .is_closed = true};
    slice.top = rows_ended;
    slice.live = slice.live.shifted(0, slice.top);
    pattern.live.include(slice.live);
    is_closed = slice.is_closed;
    rows_ended += slice.rows_ended;
    if (!slice.is_plain || rows_ended > farthest_coord / 2) return std::nullopt;
  }
  std::erase_if(slices, [](const RleSlice& slice) { return slice.live.empty(); });
  pattern.note_end(rows_ended, is_closed);
  pattern.text_checksum = crc.value;
  // No cell takes more than a byte and a half.
  pattern.patches =
      std::min(pattern.live.area(), static_cast<double>(head.body.size()) / 1.5) / (32 * 32);
  return pattern;
}

void read_slice(const std::filesystem::path& path, const RleSlice& slice, const RunSink& sink) {
  const auto require_unchanged = [&](bool is_unchanged) {
    if (!is_unchanged) throw std::runtime_error(path.string() + " changed while it was being read");
  };
  const RunSink place = [&](Range run, Coord y) {
    require_unchanged(slice.live.contains({run, Range{y, y + 1}.shifted(slice.top)}));
    sink(run, y + slice.top);
  };
  Reading reading{TextSource(path, slice.bytes.begin, slice.bytes.end), place};
  read_rle_body(reading);
  require_unchanged(reading.text.finish() == slice.crc.value);
}

}  // namespace tessarun::life
