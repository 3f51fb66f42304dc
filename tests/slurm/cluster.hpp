#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "e2e/program.hpp"

namespace tessarun::test {

/// Each test gets a real Slurm of its own, from cluster.sh, or skips with the reason.
class SlurmTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// On the login node, in the scratch folder, with the settings of slurm/site.sh.
  [[nodiscard]] Finished on_head(const Words& command) const;

  /// Returns the job's id. Its output goes to `out`, and its log to `log`.
  [[nodiscard]] std::string submit(const Words& options, const Words& arguments) const;

  /// Waits until the job is neither running nor about to, and returns its state.
  [[nodiscard]] std::string settled_state(const std::string& job) const;

  [[nodiscard]] std::string checkpoint_of(const std::string& job) const {
    return scratch.path("tessarun-test-" + job + ".ckpt");
  }
  [[nodiscard]] nlohmann::json last_record(const std::string& file = "out") const;

  Scratch scratch;

 private:
  std::optional<Running> cluster_;
};

}  // namespace tessarun::test
