#include "common/puzzle/piece_file.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "support/puzzles.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using puzzle::Puzzle;
using puzzle::Size;
using testing::HasSubstr;

Puzzle parse(std::string_view text, std::optional<Size> size = std::nullopt) {
  return puzzle::parse_pieces(text, "p.txt", size);
}

std::string piece_lines(const Puzzle& puzzle) {
  std::string text;
  for (const auto& sides : puzzle.pieces) text += fmt::format("{}\n", fmt::join(sides, " "));
  return text;
}

TEST(PieceFile, ReadsEveryWayOfSavingTheSamePieces) {
  const Puzzle expected{{2, 2}, {{0, 1, 2, 0}, {0, 0, 3, 1}, {2, 4, 0, 0}, {3, 0, 0, 4}}};
  for (const char* text : {
           "2 2\n0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n",
           "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4",
           "\uFEFF2 2\r\n0 1 2 0\r\n0 0 3 1\r\n2 4 0 0\r\n3 0 0 4\r\n\r\n",
           "2 2\r0 1 2 0\r0 0 3 1\r2 4 0 0\r3 0 0 4\r",
           "# Title\n\n2\t2 # size\n 0\t1\t2\t0 \n\n0 0 3 1#x\n2 4 0 0\n3 0 0 4\n# end",
           "2,2,,\n0,1,2,0\n0, 0, 3, 1\n,,,\n2;4;0;0\n\"3\",\"0\",\"0\",\"4\"\n",
           "Four pieces\n2 2\nnorth,east,south,west\n0,1,2,0\n0,0,3,1\n2,4,0,0\n3,0,0,4",
           "piece;left;top;right;bottom\n2;2\n1;0;0;1;2\n2;1;0;0;3\n3;0;2;4;0\n4;4;3;0;0",
           "# n s e w\n0 2 1 0\n0 3 0 1\n2 0 4 0\n3 0 0 4",
           "a,b,c,d\n0,1.0e+00,2,0\n0,0,3,1\n2,4,0,0\n3,0,0,4",
           "2.0 2.0\n00 01 02 00\n0 0 3 1\n2 4 0 0\n3\302\2400 0 4\n",
       }) {
    EXPECT_EQ(parse(text), expected) << text;
  }
}

TEST(PieceFile, ThePiecesImplyTheBoardAndSizeTurnsIt) {
  KeyedRandom random(1);
  for (const Size size : {Size{6, 6}, Size{9, 4}, Size{12, 3}, Size{16, 1}, Size{16, 16}}) {
    const std::string text = piece_lines(random_puzzle(size, 9, random));
    EXPECT_EQ(parse(text).size, size);
    EXPECT_EQ(parse(text, size.transposed()).size, size.transposed());
  }
}

TEST(PieceFile, RefusalsGiveTheLineAndTheCause) {
  const std::string three = "2 2\n0 1 2 0\n0 0 3 1\n2 4 0 0\n";
  const std::map<std::string, std::string> causes{
      {"# nothing\n", "p.txt: the file lists no pieces"},
      {three, "p.txt:4: a 2x2 board needs 4 pieces, but the file lists 3"},
      {three + "3 0 0 4\n3 0 0 4", "p.txt:6: a 2x2 board needs 4 pieces, but the file lists 5"},
      {three + "3 0 0 x", "p.txt:5: 'x' is not a whole number"},
      {three + "3 0 0 -4", "p.txt:5: '-4' is not"},
      {three + "3 0 0 4.5", "p.txt:5: '4.5' is not"},
      {three + "3 0 0 4 7", "p.txt:5: a piece is four colours, but this line has 5"},
      {three + "3 0 0 99999999999999999999", "p.txt:5: colour '99999999999999999999' is too high"},
      {three + "3 0 4 0", "p.txt:5: a 2x2 board has room for 0 pieces with two opposite rim sides"},
      {three.substr(4), "follows from the number of pieces"},
      {"17 2\n", "p.txt:1: a board of '17' by '2' is outside the limits"},
      {std::string("2\0 \0002\0", 6), "UTF-16"},
  };
  for (const auto& entry : causes) {
    EXPECT_THAT([&] { return parse(entry.first); }, is_refused_with(entry.second));
  }
  EXPECT_THAT(([&] { return parse(three, Size{4, 1}); }), is_refused_with("4x1 in --size"));
}

TEST(PieceFile, RefusesTheSixtyFourthColourAndAnEndlessFile) {
  KeyedRandom random(1);
  const std::string text = piece_lines(random_puzzle({16, 16}, 64, random));
  EXPECT_THAT([&] { return parse(text); }, is_refused_with("the limit is 63"));
  EXPECT_THAT([] { return puzzle::read_piece_file("/dev/zero"); },
              is_refused_with("over the limit"));
}

TEST(Obstacles, NameAMistypedColourAndAMirroredBorderPiece) {
  EXPECT_THAT(puzzle::evident_obstacle(parse("0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 5")).value(),
              HasSubstr("colour 4 occurs 1 time, colour 5 occurs 1 time"));
  EXPECT_THAT(puzzle::evident_obstacle(parse("0 2 1 0\n0 0 3 1\n2 4 0 0\n3 0 0 4")).value(),
              HasSubstr("the frame cannot close"));
}

TEST(Obstacles, NeverStandInTheWayOfASolvablePuzzle) {
  KeyedRandom random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const Size size{1 + random.below(7), 1 + random.below(7)};
    EXPECT_EQ(puzzle::evident_obstacle(random_puzzle(size, 1 + random.below(9), random)),
              std::nullopt);
  }
}

}  // namespace
}  // namespace tessarun::test
