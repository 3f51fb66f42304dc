#include "worker/life/requests.hpp"

#include "common/store/archive.hpp"

namespace tessarun::worker {

Bytes answer(Engines& engines, Request request, Bytes argument) {
  using Boxes = std::vector<life::Box>;
  Engine& engine = engines.current();
  switch (request) {
    case Request::add:
      engine.add(argument);
      return {};
    case Request::clip:
      engine.clip(from_bytes<life::Box>(std::move(argument)));
      return {};
    case Request::change:
      engines.change_to(from_bytes<EnginePlan>(std::move(argument)));
      return {};
    case Request::fill:
      make_cells(engine, from_bytes<life::Soup>(std::move(argument)));
      return {};
    case Request::read:
      read_cells(engine, from_bytes<CellInput>(std::move(argument)));
      return {};
    case Request::figures:
      return to_bytes(engine.figures());
    case Request::counts:
      return to_bytes(engine.populations());
    case Request::summary:
      return to_bytes(engine.summary(from_bytes<life::Detail>(std::move(argument))));
    case Request::sample:
      return to_bytes(engine.sample(from_bytes<life::View>(std::move(argument))));
    case Request::copy: {
      Bytes batch;
      for (const life::Box& box : from_bytes<Boxes>(std::move(argument))) batch += engine.copy(box);
      return batch;
    }
    case Request::digests: {
      std::vector<std::uint64_t> digests;
      for (const life::Box& box : from_bytes<Boxes>(std::move(argument)))
        digests.push_back(std::hash<Bytes>{}(engine.copy(box)));
      return to_bytes(digests);
    }
    default:
      throw std::logic_error("a request of unknown kind");
  }
}

void serve_life(const Context& context) {
  const mpi::World& world = context.world;
  Bytes message;
  world.broadcast(message);
  const auto plan = from_bytes<BoardPlan>(message);
  Engines engines(context, plan.setup, plan.first);
  while (true) {
    world.broadcast(message);
    const auto request = static_cast<Request>(message.front());
    if (request == Request::close) return;
    if (request == Request::advance) {
      engines.current().advance(from_bytes<Engine::Goal>(message.substr(1)), {});
    } else if (request == Request::write) {
      write_cells(engines.current(), from_bytes<CellOutput>(message.substr(1)), nullptr);
    } else {
      const Bytes own = answer(engines, request, message.substr(1));
      if (has_answer(request)) std::ignore = world.gather(own);
    }
  }
}

}  // namespace tessarun::worker
