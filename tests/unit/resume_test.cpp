#include <gmock/gmock.h>

#include "common/store/layout.hpp"
#include "master/resume/identity.hpp"

namespace tessarun {
namespace test {
namespace {

struct GrownPoint {
  float x = 0;
  double added_later = 0;
  std::uint8_t y = 0;
};

}  // namespace
}  // namespace test

template <>
struct StoredLayout<test::GrownPoint> : Packed<&test::GrownPoint::x, &test::GrownPoint::y> {};

namespace test {
namespace {

using namespace std::string_literals;

TEST(StoredLayout, HoldsOnlyTheMembersThatItLists) {
  const std::vector<GrownPoint> points{{.x = 1, .added_later = 7, .y = 2}};
  EXPECT_EQ(stored_bytes(points), "\1\0\0\0\0\0\0\0\0\0\x80\x3f\2"s);  // A count, 1.0F and 2.
}

TEST(Identity, NamesEachFieldThatDiffersWithBothValues) {
  const NamedFields stored{{"--size", "8"}, {"--seed", "1"}, {"--old", "yes"}};
  EXPECT_THAT(
      master::Identity().add("--seed", 1).add("--size", 9).add("--new", 3).differences_from(stored),
      testing::ElementsAre("--size was 8, and is now 9", "--new was not given, and is now 3",
                           "--old was yes, and is now not given"));
}

TEST(Identity, ANewFieldAtItsUsualValueOrphansNoCheckpoint) {
  const NamedFields stored{{"--size", "8"}};
  const auto with_gloss = [&](int gloss) {
    return master::Identity().add("--size", 8).add("--gloss", gloss, "0").differences_from(stored);
  };
  EXPECT_THAT(with_gloss(0), testing::IsEmpty());
  EXPECT_THAT(with_gloss(2), testing::ElementsAre("--gloss was 0, and is now 2"));
}

}  // namespace
}  // namespace test
}  // namespace tessarun
