#include "common/life/census/kernel.hpp"

namespace tessarun::life::census {

bool Kernel::advance(Task& task, Result& result, std::uint64_t budget) const {
  const Ensemble& ensemble = ensembles_.at(task.ensemble);
  if (!task.incubator)
    task.incubator = ensemble.grid.can_grow() ? make_plane_incubator(ensemble, isa_)
                                              : make_board_incubator(ensemble, isa_);
  const RulePair rules = ensemble.rules();
  std::unique_lock lock(spares_->mutex);
  auto& spares = spares_->separators;
  auto separator =
      spares.extract(spares.contains(rules) ? spares.find(rules) : spares.emplace(rules, rules));
  lock.unlock();

  result.resize(std::max<std::size_t>(result.size(), task.ensemble + 1));
  std::vector<Fate> fates;
  for (std::uint64_t work = 0; work < budget && task.soups() > 0; fates.clear()) {
    while (task.incubating < task.soups() && task.incubator->has_room()) {
      if (task.incubating == task.begun.size()) task.begun.push_back(task.next++);
      task.incubator->start(task.begun[task.incubating++]);
    }
    work += task.incubator->step(separator.mapped(), fates);
    for (const Fate& fate : fates) {
      result[task.ensemble].add(fate, ensemble.generation_limit);
      task.incubating -= std::erase(task.begun, fate.soup);
    }
  }
  lock.lock();
  spares.insert(std::move(separator));
  return task.soups() == 0;
}

std::optional<Kernel::Task> Kernel::split(Task& task) {
  const std::uint64_t given = std::min(task.end - task.next, task.soups() / 2);
  if (given == 0) return std::nullopt;
  task.end -= given;
  return Task{task.ensemble, task.end, task.end + given};
}

void Kernel::merge(Result& result, const Result& other) {
  result.resize(std::max(result.size(), other.size()));
  for (std::size_t index = 0; index < other.size(); ++index) result[index].merge(other[index]);
}

}  // namespace tessarun::life::census
