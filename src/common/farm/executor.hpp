#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "common/farm/messages.hpp"

namespace tessarun::farm {

/// One thread's task in hand and its unreported result, with the kernel's types hidden.
/// The protocol sees only this, so it is compiled once for all kernels.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual void load(Bytes task) = 0;
  /// Returns whether the task is finished.
  virtual bool advance(std::uint64_t budget) = 0;
  [[nodiscard]] virtual std::optional<TaskState> split() = 0;
  [[nodiscard]] virtual TaskState remaining() const = 0;
  /// Starts a fresh result.
  [[nodiscard]] virtual Bytes take_result() = 0;
};

struct Pace {
  /// Long enough to make polling free, short enough that a split request is answered promptly.
  double slice_seconds = 0.002;
  /// A worker reports when its result is about this large, which bounds its memory.
  double result_bytes = 1 << 20;
};

/// One rank's kernel, with its types hidden.
class KernelHost {
 public:
  virtual ~KernelHost() = default;

  // No executor may be in use during these two.
  /// It may take the bytes.
  virtual void begin_round(Bytes& round) = 0;
  /// On the other ranks, after a round.
  virtual void await_round() = 0;

  [[nodiscard]] virtual std::unique_ptr<Executor> make_executor() const = 0;
  [[nodiscard]] virtual Pace pace() const { return {}; }
};

}  // namespace tessarun::farm
