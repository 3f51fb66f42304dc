#pragma once

#include "common/image/grey_image.hpp"
#include "worker/life/requests.hpp"

namespace tessarun::master {

/// A Life board that is spread over all ranks. The others run worker::serve_life() while it lives.
class LifeBoard {
 public:
  LifeBoard(const worker::Context& context, const life::Setup& setup,
            const worker::EnginePlan& first);
  LifeBoard(const LifeBoard&) = delete;
  LifeBoard& operator=(const LifeBoard&) = delete;
  /// Releases the other ranks, unless an exception is ending the job.
  ~LifeBoard() noexcept(false);

  [[nodiscard]] const mpi::World& world() const { return world_; }
  [[nodiscard]] const life::Setup& setup() const { return engines_.current().setup(); }
  [[nodiscard]] life::EngineKind engine() const { return engines_.kind(); }
  [[nodiscard]] bool is_hashed() const { return engine() == life::EngineKind::hash; }
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  /// `live` holds all the cells. Throws CellsDoNotFit.
  void change_to(life::EngineKind kind, const life::Box& live);

  // These add cells, and may throw that too.
  void fill(const life::Soup& soup);
  void add(const Bytes& batch);
  /// Calls `give` with a sink for runs of cells.
  void add_runs(const std::function<void(const life::RunSink&)>& give);
  void read(const worker::CellInput& input);
  /// To an empty board.
  void load(const life::Macrocell& tree);

  /// As in worker::Engine.
  void clip(const life::Box& box);

  /// Only as far as the engine knows the grid and can count; LifeCourse does the rest.
  worker::Engine::Advance advance(const worker::Engine::Goal& goal,
                                  const worker::Engine::Watch& watch = {});
  /// Those that the last advance() counted.
  [[nodiscard]] std::vector<std::uint64_t> counted_populations();

  [[nodiscard]] life::CellSummary summary(life::Detail detail = life::Detail::extent);
  [[nodiscard]] life::Count population() { return summary(life::Detail::population).population; }
  [[nodiscard]] image::GreyImage picture(const life::View& view);
  /// Batches, as from worker::Engine::copy().
  [[nodiscard]] std::vector<Bytes> cells_in(const std::vector<life::Box>& boxes);
  /// For each, a number that changes when its cells do.
  [[nodiscard]] std::vector<std::uint64_t> digests_of(const std::vector<life::Box>& boxes);
  /// Requires is_hashed().
  [[nodiscard]] const worker::HashEngine& hashed() const { return engines_.hash(); }

  /// Adds the cells to `file`, and returns the Crc of those bytes. Throws WriteError.
  Crc write(worker::CellOutput output, OutputFile& file);
  /// A bounded axis is written whole. Throws WriteError.
  void write_rle(const std::filesystem::path& path, const life::CellSummary& cells);
  /// Changes to `hash` for it. Throws WriteError, and may then have lost its cells.
  void write_macrocell(const std::filesystem::path& path);

  /// By rank.
  [[nodiscard]] std::vector<worker::Engine::Figures> figures();

 private:
  void announce(worker::Request request, const Bytes& argument) const;
  std::vector<Bytes> ask_all(worker::Request request, Bytes argument = {});
  /// The same, but leaves the other ranks asleep if they have no cells.
  std::vector<Bytes> ask(worker::Request request, Bytes argument = {});

  const mpi::World& world_;
  worker::Engines engines_;
  std::uint64_t generation_;
};

}  // namespace tessarun::master
