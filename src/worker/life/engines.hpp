#pragma once

#include "worker/life/hash_engine.hpp"

namespace tessarun::worker {

/// An engine to start.
struct EnginePlan {
  life::EngineKind kind = life::EngineKind::dense;
  life::Box live;  ///< It holds all the cells that are there or will be added.
  std::uint64_t generation = 0;

  void serialize(auto& archive, unsigned /*version*/) { archive& kind& live& generation; }
};

/// The engine that has a rank's cells. Construction, change_to() and destruction are collective.
class Engines {
 public:
  Engines(const Context& context, const life::Setup& setup, const EnginePlan& first);

  [[nodiscard]] life::EngineKind kind() const { return kind_; }
  [[nodiscard]] Engine& current() const { return other_ ? *other_ : *hash_; }
  /// Requires that it is the current one.
  [[nodiscard]] HashEngine& hash() const { return *hash_; }

  /// Moves the cells to an engine of another kind. Throws CellsDoNotFit.
  void change_to(const EnginePlan& plan);

 private:
  /// Null for `hash`.
  [[nodiscard]] std::unique_ptr<Engine> start(const EnginePlan& plan);

  Engine::Site site_;
  life::EngineKind kind_;
  std::unique_ptr<HashEngine> hash_;  ///< It outlasts its turn, for what it has learnt.
  std::unique_ptr<Engine> other_;
};

}  // namespace tessarun::worker
