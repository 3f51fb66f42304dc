#include "master/life/board.hpp"

#include <exception>

#include "common/life/files/rle_writer.hpp"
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

void LifeBoard::read(const worker::CellInput& input) { ask(Request::read, to_bytes(input)); }

worker::Shard::Advance LifeBoard::advance(const worker::Shard::Goal& goal,
                                          const worker::Shard::Watch& watch) {
  announce(Request::advance, to_bytes(goal));
  return shard_.advance(goal, watch);
}

std::vector<std::uint64_t> LifeBoard::counted_populations() {
  std::vector<std::uint64_t> total(shard_.populations().size());
  if (total.empty()) return total;
  for (Bytes& part : ask(Request::counts))
    std::ranges::transform(total, from_bytes<std::vector<std::uint64_t>>(std::move(part)),
                           total.begin(), std::plus{});
  return total;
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

Crc LifeBoard::write(worker::CellOutput output, OutputFile& file) {
  output.draft = file.draft();
  output.most_kept_bytes = std::min(output.most_kept_bytes, shard_.setup().memory_limit_bytes / 8);
  announce(Request::write, to_bytes(output));
  return write_cells(world_, shard_, output, &file);
}

void LifeBoard::write_rle(const std::filesystem::path& path, const life::Box& live,
                          std::uint64_t generation) {
  const life::Setup& setup = shard_.setup();
  const life::Box box = setup.grid.whole_or(live);
  OutputFile file(path);
  file.write(rle_head(setup.rule, setup.grid, box, generation));
  write({.box = box}, file);
  file.commit();
}

std::vector<worker::Shard::Figures> LifeBoard::figures() {
  std::vector<worker::Shard::Figures> figures;
  for (Bytes& part : ask(Request::figures))
    figures.push_back(from_bytes<worker::Shard::Figures>(std::move(part)));
  return figures;
}

}  // namespace tessarun::master
