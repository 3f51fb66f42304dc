// A board's cells on their way to and from a file. Each rank encodes or decodes a share of the
// file's bands of rows, a few at a time, and trades their cells with the ranks that own them.
#pragma once

#include "common/io/files.hpp"
#include "common/life/files/rle_slices.hpp"
#include "common/life/soup.hpp"
#include "worker/life/engine.hpp"

namespace tessarun::worker {

struct CellOutput {
  /// `batches` are stored strings, as a checkpoint has them.
  enum class Form : std::uint8_t { rle, batches };

  Form form = Form::rle;
  life::Box box;      ///< It holds the live cells. An RLE starts at its corner.
  std::string draft;  ///< Ranks that cannot reach it leave the writing to rank 0.
  /// The bytes depend on this, and on nothing else here but the form and the box.
  life::Coord band_cells = 1 << 21;
  /// A rank's place in the file is known only once all have encoded their bands. One that has more
  /// than this then encodes them again.
  double most_kept_bytes = 256e6;

  /// With larger bands where the box is nearly empty.
  [[nodiscard]] static CellOutput of(Form form, const life::Box& box, life::Count population);

  void serialize(auto& archive, unsigned /*version*/) {
    archive& form& box& draft& band_cells& most_kept_bytes;
  }
};

/// Collective. Rank 0 gives the file, and gets the Crc of what was added to it, or a WriteError.
Crc write_cells(Engine& engine, const CellOutput& output, OutputFile* file);

/// A file that all ranks can see, with either RLE slices or batches.
struct CellInput {
  struct Batch {
    life::Range bytes;
    life::Range rows;

    void serialize(auto& archive, unsigned /*version*/) { archive& bytes& rows; }
  };

  std::string path;
  std::vector<Batch> batches{};
  std::vector<life::RleSlice> slices{};
  life::Coord shift_x = 0;  ///< From the slices' coordinates to the board's.
  life::Coord shift_y = 0;

  void serialize(auto& archive, unsigned /*version*/) {
    archive& path& batches& slices& shift_x& shift_y;
  }
};

// These are collective, and add to the board.
void read_cells(Engine& engine, const CellInput& input);
void make_cells(Engine& engine, const life::Soup& soup);

}  // namespace tessarun::worker
