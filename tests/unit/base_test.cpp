#include <gmock/gmock.h>

#include "common/io/files.hpp"
#include "common/math/random.hpp"
#include "common/store/sealed_file.hpp"
#include "common/text/json.hpp"
#include "common/text/text.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;

TEST(Text, ReadsSecondsAndSlurmTimes) {
  const std::map<std::string, double> seconds{{"90", 90},         {"0.25", 0.25}, {"2:30", 150},
                                              {"1:30:00", 5400},  {"1-2", 93600}, {"1-0:01", 86460},
                                              {"2-0:0:5", 172805}};
  for (const auto& [text, value] : seconds) EXPECT_EQ(parse_duration(text), value) << text;
  for (const char* text : {"", "-1", "1h", "nan", "inf", "1:", "1:2:3:4", "1-", "1,5"}) {
    EXPECT_EQ(parse_duration(text), std::nullopt) << text;
  }
}

TEST(Text, RoundsToThreeDigitsWithAPrefix) {
  EXPECT_EQ(with_si_prefix(950), "950");
  EXPECT_EQ(with_si_prefix(999.7), "1.00 k");
  EXPECT_EQ(with_si_prefix(1.2e9), "1.20 G");
  EXPECT_EQ(with_si_prefix(99.96e6), "100 M");
  EXPECT_EQ(duration_text(185), "3 min 05 s");
}

TEST(Text, ControlCharactersStayText) {
  EXPECT_EQ(printable("é\n\033[2J"), "é\\x0a\\x1b[2J");
  EXPECT_EQ(printable("\xe9 \u009b \xed\xa0\x80"), R"(\xe9 \xc2\x9b \xed\xa0\x80)");
  EXPECT_EQ(Json("é").text(), "\"é\"");
  EXPECT_EQ(Json("a\"\n\u009b").text(), R"("a\"\n\u009b")");
  EXPECT_EQ(Json("caf\xe9").text(), R"("caf\\xe9")");
  EXPECT_EQ(csv_text("\033[2J\"\xe8"), R"("\x1b[2J""\xe8")");
  EXPECT_NE(csv_text("=1"), csv_text("'=1"));
}

TEST(KeyedRandom, IsSplitMix64) {
  // The first outputs of Vigna's splitmix64.c from the state 0.
  KeyedRandom random(0);
  EXPECT_EQ(random.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(random.next(), 0x6e789e6aa1b965f4U);
  EXPECT_NE(KeyedRandom(1, {2, 3}).next(), KeyedRandom(1, {3, 2}).next());
}

TEST(OutputFile, KeepsTheOldContentAndLeavesNoLitterUnlessCommitted) {
  const Scratch scratch;
  const std::string path = scratch.file("out", "old");
  OutputFile(path).write("new");
  EXPECT_EQ(read_file(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST(OutputFile, WritesThroughASymbolicLink) {
  const Scratch scratch;
  const std::string target = scratch.file("target", "old");
  fs::create_symlink(target, scratch.path("link"));
  write_file(scratch.path("link"), "new");
  EXPECT_EQ(read_file(target), "new");
}

TEST(OutputFile, ReportsAFullDisk) {
  EXPECT_THAT([] { write_file("/dev/full", "x"); },
              testing::ThrowsMessage<std::system_error>(testing::HasSubstr("No space left")));
}

constexpr SealedFormat format{
    .magic = "TESTFILE", .noun = "test file", .version = 2, .last_without_fields = 1};

TEST(SealedFile, RefusesEveryChangedByteAndEveryShorterLength) {
  const Scratch scratch;
  write_sealed(scratch.path("good"), format, {{"size", "42"}},
               [](std::streambuf& out) { out.sputn("payload", 7); });
  Unsealed file = read_sealed(scratch.path("good"), format);
  Bytes payload(7, ' ');
  file.payload.sgetn(payload.data(), 7);
  EXPECT_EQ(std::tie(file.version, file.fields, payload),
            std::tuple(2U, NamedFields{{"size", "42"}}, "payload"));

  const Bytes good = read_file(scratch.path("good"));
  for (std::size_t index = 0; index < good.size(); ++index) {
    Bytes changed = good;
    changed[index] ^= 1;
    for (const Bytes& bad : {changed, good.substr(0, index)}) {
      EXPECT_THAT([&] { return read_sealed(scratch.file("bad", bad), format); },
                  is_refused_with(index < 8 ? "not a test file" : "damaged"));
    }
  }
}

TEST(SealedFile, RefusesANewerVersion) {
  const Scratch scratch;
  write_sealed(scratch.path("new"), {format.magic, format.noun, 3}, {},
               [](std::streambuf& /*out*/) {});
  EXPECT_THAT([&] { return read_sealed(scratch.path("new"), format); }, is_refused_with("newer"));
}

}  // namespace
}  // namespace tessarun::test
