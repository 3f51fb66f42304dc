#include "master/life/board.hpp"

#include <exception>

#include "common/store/archive.hpp"

namespace tessarun::master {
namespace {

using worker::Request;

life::Box shared_frame(const mpi::World& world, const life::Setup& setup, const life::Box& live) {
  const worker::BoardPlan start{setup, setup.frame_around(live)};
  Bytes message = to_bytes(start);
  world.broadcast(message);
  return start.frame;
}

}  // namespace

LifeBoard::LifeBoard(const worker::Context& context, const life::Setup& setup,
                     const life::Box& live)
    : world_(context.world), shard_(context, setup, shared_frame(world_, setup, live)) {}

LifeBoard::~LifeBoard() noexcept(false) {
  if (std::uncaught_exceptions() == 0) announce(Request::close, {});
}

void LifeBoard::announce(Request request, const Bytes& argument) const {
  Bytes message = static_cast<char>(request) + argument;
  world_.broadcast(message);
}

std::vector<Bytes> LifeBoard::ask(Request request, Bytes argument) {
  announce(request, argument);
  return worker::answer(world_, shard_, request, std::move(argument));
}

void LifeBoard::fill(const life::Soup& soup) { ask(Request::fill, to_bytes(soup)); }

void LifeBoard::add(const Bytes& batch) { ask(Request::add, batch); }

worker::Shard::Advance LifeBoard::advance(std::uint64_t generations,
                                          const worker::Shard::Watch& watch) {
  announce(Request::advance, to_bytes(generations));
  return shard_.advance(generations, watch);
}

life::CellSummary LifeBoard::merged_summary(Request request) {
  life::CellSummary summary;
  for (Bytes& part : ask(request)) summary.merge(from_bytes<life::CellSummary>(std::move(part)));
  return summary;
}

life::CellSummary LifeBoard::summary() { return merged_summary(Request::summary); }

std::uint64_t LifeBoard::population() { return merged_summary(Request::population).population; }

image::GreyImage LifeBoard::picture(const life::View& view) {
  std::vector<double> counts(view.width_px * view.height_px);
  for (Bytes& part : ask(Request::sample, to_bytes(view))) {
    const auto samples = from_bytes<worker::Samples>(std::move(part));
    const auto first = counts.begin() + samples.first_line * view.width_px;
    std::transform(samples.counts.begin(), samples.counts.end(), first, first, std::plus{});
  }
  image::GreyImage image{static_cast<int>(view.width_px), static_cast<int>(view.height_px), {}};
  for (const double count : counts) image.pixels.push_back(view.shade(count));
  return image;
}

void LifeBoard::stream(const life::Box& box, const std::function<void(const Bytes&)>& take) {
  constexpr life::Coord piece_head_bytes = 24;
  const life::Coord rows = life::divide_up(life::batch_bytes, box.x.size() / 8 + piece_head_bytes);
  for (life::Coord y = box.y.begin; y < box.y.end; y += rows) {
    for (const Bytes& batch : ask(Request::copy, to_bytes(life::Range{y, y + rows}))) {
      if (!batch.empty()) take(batch);
    }
  }
}

std::vector<worker::Shard::Figures> LifeBoard::figures() {
  std::vector<worker::Shard::Figures> figures;
  for (Bytes& part : ask(Request::figures))
    figures.push_back(from_bytes<worker::Shard::Figures>(std::move(part)));
  return figures;
}

}  // namespace tessarun::master
