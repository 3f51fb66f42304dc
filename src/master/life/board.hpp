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

  void fill(const life::Soup& soup);
  void add(const Bytes& batch);

  worker::Shard::Advance advance(std::uint64_t generations, const worker::Shard::Watch& watch = {});

  [[nodiscard]] life::CellSummary summary();
  [[nodiscard]] std::uint64_t population();
  [[nodiscard]] image::GreyImage picture(const life::View& view);

  /// Gives `take` the cells of `box`'s rows from the top down, a batch at a time. None is empty.
  void stream(const life::Box& box, const std::function<void(const Bytes&)>& take);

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
