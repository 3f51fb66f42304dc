#include "common/mpi/mailbox.hpp"

#include <gtest/gtest.h>

#include "common/mpi/broadcast_stream.hpp"
#include "common/system/clock.hpp"
#include "mpi/world.hpp"

namespace tessarun::test {
namespace {

Bytes message(int sender, std::size_t length) {
  Bytes bytes;
  for (std::size_t index = 0; index < length; ++index) {
    bytes += static_cast<char>((index * 7 + sender) % 251);
  }
  return bytes;
}

TEST(Mailbox, KeepsEachSendersMessagesWholeAndInOrderAtAnyLength) {
  const std::vector<std::size_t> lengths{0, 1, 300'000, 65'528, 65'529, 5, 100'000, 100'001};
  mpi::Mailbox mailbox(world(), 50'000);
  Doorbell silent;
  if (world().rank() != 0) {
    for (const std::size_t length : lengths) mailbox.send(0, message(world().rank(), length));
    mailbox.flush();
    return;
  }
  std::vector<std::size_t> received(world().size());
  for (std::size_t left = lengths.size() * (world().size() - 1); left > 0; --left) {
    mailbox.wait(never, silent);
    const mpi::Message arrived = mailbox.receive().value();
    ASSERT_EQ(arrived.content, message(arrived.sender, lengths.at(received[arrived.sender]++)));
  }
  EXPECT_FALSE(mailbox.receive());
}

TEST(World, BroadcastsAndGathersBytes) {
  Bytes bytes = world().rank() == 0 ? message(0, 200'000) : "stale";
  world().broadcast(bytes);
  EXPECT_EQ(bytes, message(0, 200'000));

  const std::vector<Bytes> all = world().gather(message(world().rank(), world().rank()));
  ASSERT_EQ(std::ssize(all), world().rank() == 0 ? world().size() : 0);
  for (int rank = 0; rank < std::ssize(all); ++rank) EXPECT_EQ(all[rank], message(rank, rank));
}

TEST(BroadcastStream, CarriesShortAndLongRunsHoweverTheyAreRead) {
  if (world().size() == 1) GTEST_SKIP();
  const Bytes whole = message(0, 2'000'000);
  const std::vector<int> written{8, 300'000, 0, 5, 200'000, 200'000, 1'000'000, 299'987};
  const std::vector<int> read{3, 100, 999'897, 1'000'000};
  mpi::BroadcastStream stream(world());
  Bytes bytes = world().rank() == 0 ? whole : Bytes(whole.size(), '?');
  char* next = bytes.data();
  for (const int count : world().rank() % 2 == 0 ? written : read)
    next += world().rank() == 0 ? stream.sputn(next, count) : stream.sgetn(next, count);
  if (world().rank() == 0) stream.flush();
  EXPECT_TRUE(bytes == whole);
}

}  // namespace
}  // namespace tessarun::test
