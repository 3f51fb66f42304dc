#include "master/life/board.hpp"

#include <fmt/core.h>

#include <exception>

#include "common/life/files/macrocell_writer.hpp"
#include "common/life/files/rle_writer.hpp"
#include "common/store/archive.hpp"

namespace tessarun::master {
namespace {

using worker::Engine;
using worker::Request;

worker::EnginePlan shared_plan(const mpi::World& world, const life::Setup& setup,
                               const worker::EnginePlan& first) {
  Bytes message = to_bytes(worker::BoardPlan{setup, first});
  world.broadcast(message);
  return first;
}

std::vector<std::uint64_t> sum_of(std::vector<Bytes> answers) {
  std::vector<std::uint64_t> total;
  for (Bytes& answer : answers) {
    const auto part = from_bytes<std::vector<std::uint64_t>>(std::move(answer));
    total.resize(part.size());
    std::ranges::transform(total, part, total.begin(), std::plus{});
  }
  return total;
}

}  // namespace

LifeBoard::LifeBoard(const worker::Context& context, const life::Setup& setup,
                     const worker::EnginePlan& first)
    : world_(context.world),
      engines_(context, setup, shared_plan(world_, setup, first)),
      generation_(first.generation) {}

LifeBoard::~LifeBoard() noexcept(false) {
  if (std::uncaught_exceptions() == 0) announce(Request::close, {});
}

void LifeBoard::announce(Request request, const Bytes& argument) const {
  Bytes message = static_cast<char>(request) + argument;
  world_.broadcast(message);
}

std::vector<Bytes> LifeBoard::ask_all(Request request, Bytes argument) {
  announce(request, argument);
  const Bytes own = answer(engines_, request, std::move(argument));
  return has_answer(request) ? world_.gather(own) : std::vector<Bytes>{};
}

std::vector<Bytes> LifeBoard::ask(Request request, Bytes argument) {
  if (is_hashed()) return {answer(engines_, request, std::move(argument))};
  return ask_all(request, std::move(argument));
}

void LifeBoard::change_to(life::EngineKind kind, const life::Box& live) {
  if (kind == engine()) return;
  const worker::EnginePlan plan{kind, live, generation_};
  announce(Request::change, to_bytes(plan));
  try {
    engines_.change_to(plan);
  } catch (const worker::CellsDoNotFit&) {
    std::ignore = world_.gather({});
    throw;
  }
  std::ignore = world_.gather({});
}

void LifeBoard::fill(const life::Soup& soup) { ask_all(Request::fill, to_bytes(soup)); }

void LifeBoard::add(const Bytes& batch) { ask(Request::add, batch); }

void LifeBoard::add_runs(const std::function<void(const life::RunSink&)>& give) {
  life::RunPacker packer(setup().grid.left(), [this](const Bytes& batch) { add(batch); });
  give([&](life::Range run, life::Coord y) { packer.add(run, y); });
  packer.finish();
}

void LifeBoard::read(const worker::CellInput& input) { ask_all(Request::read, to_bytes(input)); }

void LifeBoard::load(const life::Macrocell& tree) {
  if (is_hashed()) return engines_.hash().load(tree);
  add_runs([&](const life::RunSink& sink) { tree.for_each_run(sink); });
}

void LifeBoard::clip(const life::Box& box) { ask(Request::clip, to_bytes(box)); }

Engine::Advance LifeBoard::advance(const Engine::Goal& goal, const Engine::Watch& watch) {
  if (!is_hashed()) announce(Request::advance, to_bytes(goal));
  const Engine::Advance done = engines_.current().advance(goal, watch);
  generation_ += done.generations;
  return done;
}

std::vector<std::uint64_t> LifeBoard::counted_populations() {
  if (engines_.current().populations().empty()) return {};
  return sum_of(ask(Request::counts));
}

life::CellSummary LifeBoard::summary(life::Detail detail) {
  life::CellSummary summary;
  for (Bytes& part : ask(Request::summary, to_bytes(detail)))
    summary.merge(from_bytes<life::CellSummary>(std::move(part)));
  return summary;
}

image::GreyImage LifeBoard::picture(const life::View& view) {
  std::vector<double> counts(view.width_px * view.height_px);
  for (Bytes& part : ask(Request::sample, to_bytes(view))) {
    const auto samples = from_bytes<Engine::Samples>(std::move(part));
    const auto first = counts.begin() + samples.first_line * view.width_px;
    std::transform(samples.counts.begin(), samples.counts.end(), first, first, std::plus{});
  }
  image::GreyImage image{static_cast<int>(view.width_px), static_cast<int>(view.height_px), {}};
  for (const double count : counts) image.pixels.push_back(view.shade(count));
  return image;
}

std::vector<Bytes> LifeBoard::cells_in(const std::vector<life::Box>& boxes) {
  return ask(Request::copy, to_bytes(boxes));
}

std::vector<std::uint64_t> LifeBoard::digests_of(const std::vector<life::Box>& boxes) {
  return sum_of(ask(Request::digests, to_bytes(boxes)));
}

Crc LifeBoard::write(worker::CellOutput output, OutputFile& file) {
  output.draft = file.draft();
  output.most_kept_bytes = std::min(output.most_kept_bytes, setup().memory_limit_bytes / 8);
  announce(Request::write, to_bytes(output));
  return write_cells(engines_.current(), output, &file);
}

void LifeBoard::write_rle(const std::filesystem::path& path, const life::CellSummary& cells) {
  constexpr life::Count most_hashed_cells = 10'000'000'000;
  const life::Box box = setup().grid.whole_or(cells.live);
  if (std::max(box.x.size(), box.y.size()) > life::longest_run ||
      (is_hashed() && cells.population > most_hashed_cells)) {
    throw WriteError(
        std::make_error_code(std::errc::file_too_large),
        fmt::format(
            "{}: {} cells in {}x{} are too many for RLE, but a name that ends in .mc takes them",
            path.string(), cells.population, box.x.size(), box.y.size()));
  }
  OutputFile file(path);
  file.write(rle_head(setup().rule, setup().grid, box, generation_, setup().is_b0_literal));
  write(worker::CellOutput::of(worker::CellOutput::Form::rle, box, cells.population), file);
  file.commit();
}

void LifeBoard::write_macrocell(const std::filesystem::path& path) {
  try {
    change_to(life::EngineKind::hash, {});
  } catch (const worker::CellsDoNotFit&) {
    throw WriteError(std::make_error_code(std::errc::not_enough_memory),
                     path.string() + ": rank 0 must hold all of a macrocell file, unlike an RLE");
  }
  OutputFile file(path);
  life::write_macrocell(file, hashed().macrocell(), setup().rule, setup().grid, generation_,
                        setup().is_b0_literal);
  file.commit();
}

std::vector<Engine::Figures> LifeBoard::figures() {
  std::vector<Engine::Figures> figures;
  for (Bytes& part : ask_all(Request::figures))
    figures.push_back(from_bytes<Engine::Figures>(std::move(part)));
  return figures;
}

}  // namespace tessarun::master
