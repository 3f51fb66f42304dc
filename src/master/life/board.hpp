#pragma once

#include "common/image/grey_image.hpp"
#include "worker/life/requests.hpp"

namespace tessarun::master {

/// A Life board that is spread over all ranks. The others run worker::serve_life() while it lives.
class LifeBoard {
 public:
  /// All the cells that will be added must lie in `live`.
  LifeBoard(const worker::Context& context, const life::Setup& setup, const life::Box& live);
  LifeBoard(const LifeBoard&) = delete;
  LifeBoard& operator=(const LifeBoard&) = delete;
  /// Releases the other ranks, unless an exception is ending the job.
  ~LifeBoard() noexcept(false);

  [[nodiscard]] const life::Box& frame() const { return shard_.frame(); }
  [[nodiscard]] const life::Partition& partition() const { return shard_.partition(); }

  void fill(const life::Soup& soup);
  void add(const Bytes& batch);
  void read(const worker::CellInput& input);

  worker::Shard::Advance advance(const worker::Shard::Goal& goal,
                                 const worker::Shard::Watch& watch = {});
  /// Those that the last advance() counted.
  [[nodiscard]] std::vector<std::uint64_t> counted_populations();

  [[nodiscard]] life::CellSummary summary();
  [[nodiscard]] std::uint64_t population();
  [[nodiscard]] image::GreyImage picture(const life::View& view);

  /// Adds the cells to `file`, and returns the Crc of those bytes. Throws WriteError.
  Crc write(worker::CellOutput output, OutputFile& file);
  /// `live` holds all the cells. A bounded axis is written whole. Throws WriteError.
  void write_rle(const std::filesystem::path& path, const life::Box& live,
                 std::uint64_t generation);

  /// By rank.
  [[nodiscard]] std::vector<worker::Shard::Figures> figures();

 private:
  void announce(worker::Request request, const Bytes& argument) const;
  std::vector<Bytes> ask(worker::Request request, Bytes argument = {});
  [[nodiscard]] life::CellSummary merged_summary(worker::Request request);

  const mpi::World& world_;
  worker::Shard shard_;
};

}  // namespace tessarun::master
