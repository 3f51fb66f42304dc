#include <gmock/gmock.h>

#include <set>

#include "common/math/random.hpp"
#include "common/puzzle/boards/board_file.hpp"
#include "common/puzzle/boards/output.hpp"
#include "common/puzzle/boards/verdict.hpp"
#include "common/puzzle/cut.hpp"
#include "common/puzzle/generator.hpp"
#include "common/puzzle/piece_file.hpp"
#include "common/puzzle/planner.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using namespace puzzle;
using testing::ElementsAre;
using testing::HasSubstr;

// Solved as it is listed, row by row.
const Puzzle square{{2, 2}, {{0, 1, 2, 0}, {0, 0, 3, 1}, {2, 4, 0, 0}, {3, 0, 0, 4}}};

std::vector<int> edges_by_colour(const Generated& generated, int colours) {
  std::vector<int> sides(colours + 1);
  for (const Sides& piece : generated.puzzle.pieces) {
    for (const Colour colour : piece) ++sides.at(colour);
  }
  return {sides.begin() + 1, sides.end()};
}

TEST(Generator, PlantsASolutionOfDistinctPieces) {
  for (std::uint64_t seed = 0; seed < 90; ++seed) {
    KeyedRandom random(seed);
    const GeneratorOptions options{{1 + random.below(16), 3 + random.below(14)},
                                   11 + random.below(9),
                                   random.below(2) * 5,
                                   static_cast<Strategy>(seed % 3),
                                   seed};
    Generated generated = generate(options);
    ASSERT_TRUE(judge(generated.solution, generated.puzzle, {}).is_solution) << seed;
    std::set<Sides> looks;
    for (const Sides& piece : generated.puzzle.pieces) {
      looks.insert(smallest_turn(piece));
      for (int side = 0; side < 4 && options.frame_colours > 0; ++side) {
        ASSERT_TRUE(piece[side] == rim || (piece[side] <= 5) == is_frame_side(piece, side)) << seed;
      }
    }
    ASSERT_EQ(looks.size(), options.size.cells()) << seed;
  }
}

TEST(Generator, PrioritySkewsTheColoursAndTheOthersBalanceThem) {
  const std::vector<int> skewed =
      edges_by_colour(generate({{10, 10}, 12, 0, Strategy::priority}), 12);
  EXPECT_GT(skewed.front(), 5 * skewed.back());
  for (const Strategy strategy : {Strategy::balanced_random, Strategy::balanced_pivot}) {
    EXPECT_THAT(edges_by_colour(generate({{10, 10}, 12, 0, strategy}), 12),
                testing::Each(testing::AllOf(testing::Ge(26), testing::Le(34))));
  }
}

// Five colours make 165 different interior pieces, and a 16x16 board needs 196.
TEST(Generator, SaysHowManyColoursAreNeeded) {
  const auto with = [](int colours) { return [=] { return generate({{16, 16}, colours}); }; };
  EXPECT_THAT(with(2), is_refused_with("; 6 are needed"));
  EXPECT_NO_THROW(with(6)());
  EXPECT_THAT([] { return generate({{2, 1}, 9}); }, is_refused_with("always alike"));
  for (std::uint64_t seed = 1; seed < 5; ++seed)
    EXPECT_NO_THROW(std::ignore = generate({{2, 16}, 30, 2, Strategy::balanced_random, seed}));
}

TEST(Levels, CountTheNodesOfEachDepth) {
  EXPECT_THAT(tasks_by_level(make_plan(square, Method::tuned, 1)), ElementsAre(1, 1, 1, 1));
  const Puzzle plain{{2, 2}, std::vector<Sides>(4, {0, 1, 1, 0})};
  EXPECT_THAT(tasks_by_level(make_plan(plain, Method::reference, 1)), ElementsAre(1, 3, 6, 6));
}

class PuzzleFiles : public testing::Test {
 protected:
  [[nodiscard]] Hints hints(const std::string& text, bool mandatory_only = false) const {
    return read_hints(scratch.file("h.csv", text), square, clockwise_from_north, mandatory_only);
  }

  [[nodiscard]] Board board(const std::string& text) const {
    Board found;
    read_boards(scratch.file("b", text), {&square, true}, [&](Board read) {
      found = std::move(read);
      return false;
    });
    return found;
  }

  [[nodiscard]] Verdict verdict(const std::string& text, const Hints& wanted = {}) const {
    Board read = board(text);
    return judge(read, square, wanted);
  }

  Scratch scratch;
};

TEST_F(PuzzleFiles, AnEdgeOrderNamesTheColumns) {
  EXPECT_EQ(parse_pieces("0 2 1 0\n0 3 0 1\n2 0 4 0\n3 0 0 4", "p", std::nullopt,
                         {north, south, east, west}),
            square);
}

TEST_F(PuzzleFiles, HintsMayGiveTurnsOrColoursInAnyColumns) {
  for (const char* text :
       {"1,1,2,1", "1 1 2 1 0 0 1 2 yes", "1,1,2,1,,,,,yes", "1,1,2,,0,0,1,2",
        "Piece #,Row,Column,Turns,Remarks\n1,1,2,1,from the box",
        "\xEF\xBB\xBFRow;Column;Piece;north;east;south;west\r\n1;2;1;0;0;1;2\r\n"}) {
    EXPECT_THAT(hints(text), ElementsAre(testing::FieldsAre(1, testing::FieldsAre(0, 1)))) << text;
  }
  EXPECT_EQ(
      hints("Piece,Row,Column,Clockwise Turns,Mandatory\n1,1,1,0,\n4,2,2,0,yes", true).at(0).cell,
      3);
}

TEST_F(PuzzleFiles, AHintThatCannotFitSaysWhy) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1,1,2,0",
            "it would fit with 1 clockwise turn, or as it is if the piece file's columns are "
            "--edge-order eswn"},
           {"1,1,1,2,0,1,2,0", "it would fit with 0 clockwise turns"},
           {"1,1,1,0,0,2,1,0", "anticlockwise"},
           {"1,1,1,0,0,7,7,0", "no turn gives those"},
           {"1,1,1,0\n4,1,2,3", "meets colour 1 of the hint on line 1; no turn of it fits"},
           {"1,1,1,0\n1,2,2,2", "already placed piece 1"},
           {"1,0,1,0", "row cannot be '0'; it goes from 1 to 2"},
           {"piece,x,y\n1,1,1", "'row' is missing"},
           {"piece,row,column,turns,mandatory\n1,1,1,,1", "no clockwise_turns"},
           {"piece,row,column,turns,east\n1,1,1,0,1", "'north' is missing"},
           {"1,1,1", "this row has 3 values"},
           {"", "no hint"}}) {
    const std::string& content = text;
    EXPECT_THAT([&] { return hints(content); }, is_refused_with(cause));
  }
}

TEST_F(PuzzleFiles, AllFormsOfABoardAreOneBoard) {
  const Board solved = board("[[[1,0,1,2,0],[2,0,0,3,1]],\n [[3,2,4,0,0],[4,3,0,0,4]]]");
  EXPECT_EQ(viewer_link(solved),
            "https://e2.bucas.name/#board_w=2&board_h=2&board_edges=abcaaadbceaadaae");
  for (const std::string& text : {json_line(solved), viewer_link(solved).value_or(""),
                                  std::string("2 2\r\n0 0 0\r\n0 1 0\r\n1 0 0\r\n1 1 0\r\n")}) {
    Board read = board(text);
    EXPECT_TRUE(judge(read, square, {}).is_solution) << text;
    EXPECT_EQ(read.tiles, solved.tiles);
  }
  for (const char* text :
       {"", "[[[1,0,1,2]]]", "[[null],[]]", "board_w=2&board_h=2&board_edges=abca",
        "2 2\n0 0 0\n0 0 0", "2 2\n0 2 0"}) {
    EXPECT_THROW(std::ignore = board(text), InputError) << text;
  }
}

// The viewer's jef order has i, q, w, e for the default's b, c, d, e, and marie's has b, j, r, f.
TEST_F(PuzzleFiles, ALinkIsReadInItsOrderOfMotifs) {
  const std::vector<Board::Tile> top{{0, {0, 1, 2, 0}}, {0, {0, 0, 3, 1}}, {}, {}};
  for (const char* link : {"#board_edges=aiqaaawiaaaaaaaa&motifs_order=jef",
                           "?motifs_order=marie&amp;board_edges=abjaaarbaaaaaaaa",
                           "[a](#board_edges=abjaaarbaaaaaaaa&motifs_order=jblackwood).",
                           "#board_edges=abcaaadbaaaaaaaa&motifs_order=unheard_of",
                           "#board_edges=abcaaadbaaaaaaaa&motifs_order=jef"}) {
    EXPECT_EQ(board(link).tiles, top) << link;
  }
}

TEST_F(PuzzleFiles, ALinkMayNumberTheColoursOtherwiseThanThePieceFile) {
  EXPECT_TRUE(verdict("board_edges=axyaaazxywaazaaw").is_solution);
  EXPECT_THAT(verdict("board_edges=abcaaadbceaadaaf").faults, ElementsAre(HasSubstr("no piece")));
  EXPECT_THAT(verdict("board_edges=axyaaaaaaaaaaaaa").faults, ElementsAre(HasSubstr("no piece")));
}

TEST_F(PuzzleFiles, ALinksPieceNumbersAreChecked) {
  const std::string link = "board_edges=abcaaadbceaadaae&board_pieces=";
  for (const char* numbers : {"001002003004", "000001002003", "004003002001", "00100"})
    EXPECT_TRUE(verdict(link + numbers).is_solution) << numbers;
  EXPECT_EQ(board(link + "000001002003").tiles.back().number, 4);
  EXPECT_THAT(verdict(link + "001002003003").faults, ElementsAre(HasSubstr("3 is used again")));
}

TEST_F(PuzzleFiles, AFileOfBoardsMayBeLongerThanTheBufferButALineMayNot) {
  std::string text;
  for (int line = 0; line < 20'000; ++line) text += "[[null]]" + std::string(1000, ' ') + "\r\n";
  int boards = 0;
  const auto count = [&](const Board& /*board*/) { return ++boards > 0; };
  EXPECT_THAT([&] { read_boards(scratch.file("b", text + "[]"), {}, count); },
              is_refused_with("b:20001: a board is"));
  EXPECT_EQ(boards, 20'000);
  EXPECT_THAT([&] { return board(std::string(17 << 20, '[')); }, is_refused_with("16 MiB"));
  EXPECT_THAT([&] { read_boards("/dev/zero", {}, count); }, is_refused_with("binary data"));
}

TEST_F(PuzzleFiles, APartialBoardIsScoredAndAFalseOneFaulted) {
  const std::string partial = "[[[1,0,1,2,0],[4,0,0,4,3]],[[3,2,4,0,0],null]]";
  EXPECT_THAT(verdict(partial), testing::FieldsAre(3, 1, testing::IsEmpty(), false));
  EXPECT_THAT(text_picture(board(partial)), ElementsAre("[1]1!3[4]", " 2     4", "[3]4  [ ]"));
  EXPECT_THAT(svg_picture(board(partial)),
              testing::ContainsRegex("mismatch.*rotate.90.*mismatch.*rotate.270"));
  EXPECT_THAT(verdict(partial, {{3, {1, 1}}}).faults,
              ElementsAre(HasSubstr("row 2, column 2: the hint asks for piece 2")));
  EXPECT_THAT(
      verdict("[[[1,0,1,2,0],[1,0,0,1,2]],[[3,4,2,0,0],[4,0,0,4,3]]]").faults,
      ElementsAre(HasSubstr("used again"), HasSubstr("cannot show"), HasSubstr("rim sides")));
  EXPECT_THAT(verdict("[[null]]").faults, ElementsAre(HasSubstr("the board is 1x1")));
}

}  // namespace
}  // namespace tessarun::test
