#include "worker/life/engines.hpp"

#include "common/system/contract.hpp"
#include "worker/life/dense_engine.hpp"
#include "worker/life/tile_engine.hpp"

namespace tessarun::worker {

Engines::Engines(const Context& context, const life::Setup& setup, const EnginePlan& first)
    : site_(context, setup), kind_(first.kind), other_(start(first)) {}

std::unique_ptr<Engine> Engines::start(const EnginePlan& plan) {
  if (plan.kind == life::EngineKind::dense)
    return std::make_unique<DenseEngine>(site_, plan.live, plan.generation);
  if (plan.kind == life::EngineKind::tiles)
    return std::make_unique<TileEngine>(site_, plan.live, plan.generation);
  if (!hash_) hash_ = std::make_unique<HashEngine>(site_);
  hash_->restart(plan.generation);
  return nullptr;
}

void Engines::change_to(const EnginePlan& plan) {
  TESSARUN_EXPECTS(plan.kind != kind_);
  std::unique_ptr<Engine> next = start(plan);
  const Engine& taker = next ? *next : *hash_;
  const std::vector<Bytes> batches = current().gather([&](int rank) { return taker.box_of(rank); });
  other_ = std::move(next);
  kind_ = plan.kind;
  if (other_ && hash_ && hash_->bytes() > site_.setup.memory_limit_bytes / 8) hash_.reset();
  for (const Bytes& batch : batches) current().add(batch);
}

}  // namespace tessarun::worker
