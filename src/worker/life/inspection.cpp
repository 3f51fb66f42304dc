#include "worker/life/inspection.hpp"

#include <sys/stat.h>

#include <utility>

#include "common/store/archive.hpp"
#include "common/text/errors.hpp"
#include "worker/launch.hpp"

namespace tessarun::worker {
namespace {

using life::Coord;
using life::Range;

struct Inspection {
  enum class Kind : std::uint8_t { stamp, crc, rle };

  Kind kind = Kind::stamp;
  std::string path;
  Range bytes;
  Coord slice_bytes = 1;

  void serialize(auto& archive, unsigned /*version*/) { archive& kind& path& bytes& slice_bytes; }
};

/// The same on every client of one file system, and not for a copy on a node's own disk.
Bytes stamp_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return to_bytes(std::array<std::int64_t, 4>{static_cast<std::int64_t>(status.st_ino),
                                              status.st_size, status.st_ctim.tv_sec,
                                              status.st_ctim.tv_nsec});
}

/// Calls `visit` with each of this rank's cuts of the bytes.
void for_own_cuts(const mpi::World& world, const Inspection& inspection,
                  const std::function<void(Range)>& visit) {
  const Coord cuts = life::divide_up(inspection.bytes.size(), inspection.slice_bytes);
  const Range own = Range{0, cuts}.part(world.rank(), world.size());
  for (Coord cut = own.begin; cut < own.end; ++cut) {
    visit(inspection.bytes.part(cut, cuts));
    world.show_life();
  }
}

/// Returns false if some rank had no answer.
template <class Answer>
bool ask_all(const mpi::World& world, const Inspection& inspection, const auto& take) {
  std::vector<Bytes> answers = run_errand(world, inspect_file, to_bytes(inspection));
  if (std::ranges::any_of(answers, &Bytes::empty)) return false;
  for (Bytes& answer : answers) take(from_bytes<Answer>(std::move(answer)));
  return true;
}

}  // namespace

Bytes inspect_file(const mpi::World& world, const Bytes& request) {
  const auto inspection = from_bytes<Inspection>(request);
  if (inspection.kind == Inspection::Kind::stamp) return stamp_of(inspection.path);
  try {
    Crc crc;
    std::vector<life::RleSlice> slices;
    const bool wants_crc = inspection.kind == Inspection::Kind::crc;
    for_own_cuts(world, inspection, [&](Range cut) {
      wants_crc ? crc.append(Crc::of_file(inspection.path, cut.begin, cut.end))
                : slices.push_back(life::scan_slice(inspection.path, inspection.bytes, cut));
    });
    return wants_crc ? to_bytes(crc) : to_bytes(slices);
  } catch (const InputError&) {
    return {};
  }
}

SharedFile::SharedFile(const mpi::World& world, const std::filesystem::path& path,
                       Coord slice_bytes)
    : world_(world), path_(absolute(path)), slice_bytes_(slice_bytes) {
  std::error_code missing;
  if (world.size() == 1 || std::cmp_less(file_size(path_, missing), 2 * slice_bytes) || missing)
    return;
  const std::vector<Bytes> stamps =
      run_errand(world, inspect_file, to_bytes(Inspection{.path = path_}));
  is_shared_ = std::ranges::count(stamps, stamps.front()) == world.size();
}

std::optional<Crc> SharedFile::crc_of_first(std::uint64_t bytes) const {
  Crc crc;
  const Inspection inspection{
      Inspection::Kind::crc, path_, {0, static_cast<Coord>(bytes)}, 16 * slice_bytes_};
  return ask_all<Crc>(world_, inspection, [&](const Crc& part) { crc.append(part); })
             ? std::optional(crc)
             : std::nullopt;
}

std::optional<std::vector<life::RleSlice>> SharedFile::rle_slices(Range body) const {
  // All of them go to every rank, so a huge file has longer ones.
  constexpr Coord most_slices = 1 << 16;
  using Slices = std::vector<life::RleSlice>;
  Slices slices;
  const auto append = [&](const Slices& part) {
    slices.insert(slices.end(), part.begin(), part.end());
  };
  if (!ask_all<Slices>(
          world_,
          {Inspection::Kind::rle, path_, body, std::max(slice_bytes_, body.size() / most_slices)},
          append))
    return std::nullopt;
  return slices;
}

}  // namespace tessarun::worker
