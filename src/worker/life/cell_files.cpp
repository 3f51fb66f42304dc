#include "worker/life/cell_files.hpp"

#include <set>

#include "common/io/file_part.hpp"
#include "common/life/files/rle_writer.hpp"
#include "common/store/layout.hpp"
#include "worker/life/agreement.hpp"

namespace tessarun::worker {
namespace {

using life::Box;
using life::Coord;
using life::Range;

/// Bands of rows in rising order, shared out among the first ranks, which take theirs in waves.
struct Bands {
  std::vector<Range> rows;
  int ranks = 1;
  Coord per_wave = 1;

  [[nodiscard]] Coord waves() const {
    return life::divide_up(life::divide_up(std::ssize(rows), ranks), per_wave);
  }
  [[nodiscard]] Range of(int rank, Coord wave) const {
    if (rank >= ranks) return {};
    const Range share = Range{0, std::ssize(rows)}.part(rank, ranks);
    return Range{0, per_wave}.shifted(share.begin + wave * per_wave).within(share);
  }
  [[nodiscard]] Box box_of(int rank, Coord wave) const {
    const Range bands = of(rank, wave);
    return bands.empty()
               ? Box{}
               : Box{life::whole_plane.x, {rows[bands.begin].begin, rows[bands.end - 1].end}};
  }

  void serialize(auto& archive, unsigned /*version*/) { archive& rows& ranks& per_wave; }
};

Coord bands_per_wave(const Engine& engine) { return Coord{4} * engine.setup().threads; }

/// Small enough to share out, and few enough to list.
Coord band_rows(const Box& box, Coord band_cells) {
  constexpr Coord most_bands = 1 << 16;
  return std::max({Coord{1}, band_cells / std::max<Coord>(box.x.size(), 1),
                   life::divide_up(box.y.size(), most_bands)});
}

/// `work(band)` for each, on the engine's threads.
std::vector<Bytes> for_bands(const Engine& engine, Range bands,
                             const std::function<Bytes(Coord)>& work) {
  std::vector<Bytes> results(bands.size());
  engine.threads().run(static_cast<int>(bands.size()),
                       [&](int job, int /*thread*/) { results[job] = work(bands.begin + job); });
  return results;
}

void spread(Engine& engine, std::vector<Range> rows,
            const std::function<Bytes(Coord)>& make_batch) {
  const Bands bands{std::move(rows), engine.world().size(), bands_per_wave(engine)};
  for (Coord wave = 0; wave < bands.waves(); ++wave) {
    const std::vector<Bytes> made =
        for_bands(engine, bands.of(engine.world().rank(), wave), make_batch);
    engine.scatter([&](int rank) { return bands.box_of(rank, wave); }, made);
  }
}

class CellWriter {
 public:
  CellWriter(Engine& engine, const CellOutput& output, OutputFile* file)
      : world_(engine.world()),
        engine_(engine),
        output_(output),
        file_(file),
        bands_(find_bands()) {}

  Crc write() {
    if (bands_.rows.empty() && output_.form == CellOutput::Form::rle && file_ != nullptr)
      keep(life::RleWriter(0, 0).finish({}));
    encode(0, [this](Bytes code) { keep(std::move(code)); });
    if (bands_.ranks > 1) place_kept_parts();
    if (failure_) std::rethrow_exception(failure_);
    return crc_;
  }

 private:
  struct Occupancy {
    std::vector<Coord> bands;
    bool reaches_file = false;

    void serialize(auto& archive, unsigned /*version*/) { archive& bands& reaches_file; }
  };

  struct Places {
    std::vector<std::uint64_t> offsets;  ///< By rank.
    bool are_kept = true;

    void serialize(auto& archive, unsigned /*version*/) { archive& offsets& are_kept; }
  };

  /// Those with live cells.
  [[nodiscard]] Bands find_bands() const {
    const Range all = output_.box.y;
    const Coord height = band_rows(output_.box, output_.band_cells);
    const Occupancy own{engine_.live_bands(all, height), FilePart::can_reach(output_.draft)};
    return agree<Bands, Occupancy>(world_, own, [&](const std::vector<Occupancy>& ranks) {
      std::set<Coord> occupied;
      for (const Occupancy& rank : ranks) occupied.insert(rank.bands.begin(), rank.bands.end());
      Bands bands{.per_wave = bands_per_wave(engine_)};
      for (const Coord band : occupied)
        bands.rows.push_back(Range{0, height}.shifted(all.begin + band * height).within(all));
      if (std::ranges::all_of(ranks, &Occupancy::reaches_file))
        bands.ranks = static_cast<int>(std::clamp<Coord>(std::ssize(occupied), 1, world_.size()));
      return bands;
    });
  }

  [[nodiscard]] Bytes code_of(Coord band, std::span<const Bytes> batches) const {
    const Range rows = bands_.rows[band];
    if (output_.form == CellOutput::Form::batches) {
      Bytes batch;
      life::for_each_row(batches, rows,
                         [&](const life::RowPiece& row) { append_piece(batch, row); });
      return stored_bytes(batch);
    }
    life::RleWriter writer(output_.box.x.begin, band == 0 ? output_.box.y.begin : rows.begin);
    life::for_each_row(batches, rows, [&](const life::RowPiece& row) { writer.add(row); });
    return std::move(writer).finish(band + 1 < std::ssize(bands_.rows)
                                        ? std::optional(bands_.rows[band + 1].begin)
                                        : std::nullopt);
  }

  /// The ranks from `first_rank` encode their bands, and give them to `take` in their order.
  void encode(int first_rank, const std::function<void(Bytes)>& take) {
    for (Coord wave = 0; wave < bands_.waves(); ++wave) {
      const std::vector<Bytes> batches = engine_.gather(
          [&](int rank) { return rank < first_rank ? Box{} : bands_.box_of(rank, wave); });
      if (world_.rank() < first_rank) continue;
      for (Bytes& code : for_bands(engine_, bands_.of(world_.rank(), wave),
                                   [&](Coord band) { return code_of(band, batches); }))
        take(std::move(code));
    }
  }

  /// Rank 0 must play its part to the end, whatever becomes of the file.
  void attempt(const std::function<void()>& action) {
    try {
      if (!failure_) action();
    } catch (const WriteError&) {
      failure_ = std::current_exception();
    }
  }

  /// Rank 0's bands come first, so it writes them at once.
  void keep(Bytes code) {
    crc_.add(code);
    if (file_ != nullptr) return attempt([&] { file_->write(code); });
    kept_.push_back(std::move(code));
    if (!is_kept(crc_)) kept_.clear();
  }

  [[nodiscard]] bool is_kept(const Crc& part) const {
    return static_cast<double>(part.length) <= output_.most_kept_bytes;
  }

  void place_kept_parts() {
    const auto places = agree<Places, Crc>(world_, crc_, [&](const std::vector<Crc>& parts) {
      Places found{{0, file_->length()}};
      for (const Crc& part : std::span(parts).subspan(1)) {
        found.offsets.push_back(found.offsets.back() + part.length);
        found.are_kept &= is_kept(part);
        crc_.append(part);
      }
      return found;
    });
    FilePart part(output_.draft, places.offsets[world_.rank()], file_ != nullptr ? 0 : crc_.length);
    if (!places.are_kept) {
      kept_.clear();
      encode(1, [&](const Bytes& code) { part.write(code); });
    }
    for (const Bytes& code : kept_) part.write(code);
    for (Bytes& ends : world_.gather(to_bytes(part.finish())))
      attempt([&] { from_bytes<FilePart::Ends>(std::move(ends)).write_to(*file_); });
  }

  const mpi::World& world_;
  Engine& engine_;
  const CellOutput& output_;
  OutputFile* file_;
  Bands bands_;
  Crc crc_;
  std::vector<Bytes> kept_;
  std::exception_ptr failure_;
};

}  // namespace

CellOutput CellOutput::of(Form form, const Box& box, life::Count population) {
  CellOutput output{form, box};
  const double sparseness = box.area() / (256 * static_cast<double>(population) + 1);
  output.band_cells *= static_cast<Coord>(std::clamp(sparseness, 1.0, 1e12));
  return output;
}

Crc write_cells(Engine& engine, const CellOutput& output, OutputFile* file) {
  return CellWriter(engine, output, file).write();
}

void read_cells(Engine& engine, const CellInput& input) {
  std::vector<Range> rows;
  for (const CellInput::Batch& batch : input.batches) rows.push_back(batch.rows);
  for (const life::RleSlice& slice : input.slices)
    rows.push_back(slice.live.y.shifted(input.shift_y));
  spread(engine, std::move(rows), [&](Coord band) {
    Bytes batch;
    const auto append = [&](std::string_view more) { batch += more; };
    if (input.slices.empty()) {
      const Range bytes = input.batches[band].bytes;
      read_blocks(input.path, bytes.begin, bytes.end, append);
      if (std::ssize(batch) != bytes.size())
        throw std::runtime_error(input.path + " changed while it was being read");
      return batch;
    }
    life::RunPacker packer(engine.setup().grid.left(), append);
    read_slice(input.path, input.slices[band], [&](Range run, Coord y) {
      packer.add(run.shifted(input.shift_x), y + input.shift_y);
    });
    packer.finish();
    return batch;
  });
}

void make_cells(Engine& engine, const life::Soup& soup) {
  if (engine.add_own_part(soup)) return;
  const Coord left = engine.setup().grid.left();
  std::vector<Range> rows;
  const Coord height = band_rows(soup.box, CellOutput{}.band_cells);
  for (Coord y = soup.box.y.begin; y < soup.box.y.end; y += height) rows.push_back({y, y + height});
  spread(engine, rows, [&](Coord band) {
    Bytes batch;
    soup.make(rows[band], left, [&](const life::RowPiece& row) { append_piece(batch, row); });
    return batch;
  });
}

}  // namespace tessarun::worker
