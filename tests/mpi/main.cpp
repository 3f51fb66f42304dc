#include <gtest/gtest.h>

#include "mpi/world.hpp"

namespace tessarun::test {
namespace {

const mpi::World* the_world = nullptr;

/// A rank that has failed may have left the others waiting for it.
class AbortOnFailure : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    if (test.result()->Failed()) world().abort(1);
  }
};

}  // namespace

const mpi::World& world() { return *the_world; }

}  // namespace tessarun::test

int main(int argc, char** argv) {
  const tessarun::mpi::World world;
  tessarun::test::the_world = &world;
  GTEST_FLAG_SET(brief, world.rank() != 0);
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new tessarun::test::AbortOnFailure);
  const int status = RUN_ALL_TESTS();
  tessarun::test::the_world = nullptr;
  return status;
}
