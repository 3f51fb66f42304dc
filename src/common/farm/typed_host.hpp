#pragma once

#include "common/farm/executor.hpp"
#include "common/farm/kernel.hpp"
#include "common/farm/wire.hpp"
#include "common/store/archive.hpp"

namespace tessarun::farm {

template <class K, class Value>
[[nodiscard]] Bytes pack(const Value& value) {
  if constexpr (Wired<K>) {
    return to_wire(value);
  } else {
    return to_bytes(value);
  }
}

/// A Wired kernel leaves the bytes, so their memory can be used again.
template <class K, class Value>
[[nodiscard]] Value unpack(Bytes&& bytes) {
  if constexpr (Wired<K>) {
    return from_wire<Value>(bytes);
  } else {
    return from_bytes<Value>(std::move(bytes));
  }
}

/// Puts a kernel behind the interfaces of executor.hpp.
template <Kernel K>
class TypedHost final : public KernelHost {
 public:
  using Task = typename K::Task;

  /// `problem` is copied or moved only if the kernel is made.
  template <class Problem>
  TypedHost(Problem&& problem, Isa isa, bool has_workers = true) {
    if (OnlyForWorkers<K> && !has_workers) return;
    if constexpr (std::constructible_from<K, typename K::Problem, Isa>) {
      kernel_ = std::make_unique<K>(std::forward<Problem>(problem), isa);
    } else {
      kernel_ = std::make_unique<K>(std::forward<Problem>(problem));
    }
  }

  /// Null if it is OnlyForWorkers, and this rank has none.
  [[nodiscard]] const K* kernel() const { return kernel_.get(); }

  void begin_round([[maybe_unused]] Bytes& round) override {
    if constexpr (TakesRounds<K>) {
      if (kernel_) kernel_->begin_round(unpack<K, typename K::Round>(std::move(round)));
    }
  }

  void await_round() override {
    if constexpr (AwaitsRounds<K>) kernel_->await_round();
  }

  [[nodiscard]] std::unique_ptr<Executor> make_executor() const override {
    return std::make_unique<TypedExecutor>(*this);
  }

  [[nodiscard]] Pace pace() const override {
    if constexpr (Hurried<K>) return {K::slice_seconds, K::result_bytes};
    return KernelHost::pace();
  }

  [[nodiscard]] TaskState state_of(const Task& task) const {
    TaskState state{pack<K>(task)};
    if constexpr (OnlyForWorkers<K>) {
      state.weight = K::weight(task);
    } else if constexpr (Weighable<K>) {
      state.weight = kernel_->weight(task);
    }
    return state;
  }

 private:
  class TypedExecutor final : public Executor {
   public:
    explicit TypedExecutor(const TypedHost& host) : host_(host) {}

    void load(Bytes task) override { task_ = unpack<K, Task>(std::move(task)); }

    bool advance(std::uint64_t budget) override {
      return host_.kernel_->advance(task_, result_, budget);
    }

    std::optional<TaskState> split() override {
      if constexpr (Splittable<K>) {
        if (const auto part = host_.kernel_->split(task_)) return host_.state_of(*part);
      }
      return std::nullopt;
    }

    [[nodiscard]] TaskState remaining() const override { return host_.state_of(task_); }

    Bytes take_result() override { return pack<K>(std::exchange(result_, {})); }

   private:
    const TypedHost& host_;
    Task task_{};
    typename K::Result result_{};
  };

  std::unique_ptr<K> kernel_;
};

}  // namespace tessarun::farm
