#include <gmock/gmock.h>
#include <zlib.h>

#include "common/io/files.hpp"
#include "common/life/files/pattern_file.hpp"
#include "common/life/files/rle_slices.hpp"
#include "common/life/files/rle_writer.hpp"
#include "support/naive_life.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using life::Coord;
using life::Edge;
using life::Grid;

class LifeFiles : public testing::Test {
 protected:
  static Cells cells_in(const std::string& path, const Grid& grid = {}) {
    const life::Pattern pattern = life::read_pattern(path);
    const auto shift = placement_of(pattern, grid);
    Cells cells;
    const life::RunSink sink = [&](life::Range run, Coord y) {
      for (Coord x = run.begin; x < run.end; ++x)
        cells.emplace_back(y + shift.second, x + shift.first);
    };
    static_cast<void>(life::read_pattern(path, sink));
    if (pattern.tree) pattern.tree->for_each_run(sink);
    std::ranges::sort(cells);
    return cells;
  }

  Cells read(std::string_view text, const Grid& grid = {}) {
    return cells_in(scratch.file("p", text), grid);
  }

  Scratch scratch;
  const Cells glider{{0, 1}, {1, 2}, {2, 0}, {2, 1}, {2, 2}};
};

TEST_F(LifeFiles, EveryFormOfAGliderGivesTheSameCells) {
  for (const char* text : {
           "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
           "\xEF\xBB\xBF#N Glider\r\n\r\n  x=3,y=3,rule=b3/s23,\r\nbo$2b\r\no$3o!\r\nText ooo",
           "#R 5 5\rX = 3, Y = 3\rb o $ 2b o $\r#C note\r3o",
           "bo$2bo$3o",
           "x = 0, y = 0\n.A$2.A$3A!",
           "!Name: Glider\n.O\n..O\nOOO\n",
           ".*.\r\n..*\r\n***",
           ".o\n..o\nooo\n! end\n",
           "#Life 1.05\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
           "#Life 1.06\n1 0\n2\t1\n0 2\n\n2 2\n1 2\n",
       }) {
    EXPECT_EQ(read(text), glider) << text;
  }
}

TEST_F(LifeFiles, ACountBeforeARowEndSkipsRows) {
  EXPECT_EQ(read("o3$o!"), (Cells{{0, 0}, {3, 0}}));
}

TEST_F(LifeFiles, ACountMayBeSplitAcrossLines) {
  EXPECT_EQ(read("x = 13, y = 1\n1 \r\n2\nbo!"), (Cells{{0, 12}}));
}

TEST_F(LifeFiles, ALineMayBeLongerThanAnyBuffer) {
  std::string text;
  for (int cell = 0; cell < 100'000; ++cell) text += "bo";
  EXPECT_EQ(read(text).back(), (std::pair<Coord, Coord>(0, 199'999)));
}

TEST_F(LifeFiles, CellsMayBeDrawnWithX) { EXPECT_EQ(read(".x.\n..x\nXXX\n"), glider); }

TEST_F(LifeFiles, AnRleThatEndsEarlyIsNoticed) {
  const auto seems_cut_short = [this](const std::string& cells) {
    return life::read_pattern(scratch.file("p", "x = 3, y = 3\n" + cells)).seems_cut_short;
  };
  EXPECT_TRUE(seems_cut_short("bo$2bo"));
  EXPECT_FALSE(seems_cut_short("bo$2bo!"));
  EXPECT_FALSE(seems_cut_short("bo$2bo$3o"));
}

TEST_F(LifeFiles, ARuleInACommentCounts) {
  for (const char* text : {"!Rule: 23/36\nO", "!rule: 23/36\nO", "#R 23/36\nx = 1, y = 1\no!",
                           "#r 23/36\no!", "#Life 1.05\n#R 23/36\n*"}) {
    EXPECT_EQ(life::read_pattern(scratch.file("p", text)).rule, "23/36") << text;
  }
}

// As Golly reads them.
TEST_F(LifeFiles, CxrleCountsOnlyAtTheTopAndTheRuleEndsAtABlank) {
  EXPECT_EQ(read("\n#CXRLE Gen=5\n#CXRLE Pos=3,4\n#C note\nx = 1, y = 1\no!"), (Cells{{4, 3}}));
  EXPECT_EQ(read("#C note\n#CXRLE Pos=3,4 Gen=5\nx = 1, y = 1\no!"), (Cells{{0, 0}}));
  EXPECT_EQ(life::read_pattern(scratch.path("p")).generation, 0U);
  EXPECT_EQ(life::read_pattern(scratch.file("p", "x=1, y=1, rule = B36 / S23:T9, 8\no!")).rule,
            "B36/S23:T9,8");
  for (const std::string rest : {" HighLife", ", by me", "\t:T9,9"}) {
    const std::string file = scratch.file("p", "x = 1, y = 1, rule = B36/S23" + rest + "\no!");
    EXPECT_EQ(life::read_pattern(file).rule, "B36/S23") << rest;
  }
}

TEST_F(LifeFiles, BlankLinesOfPlaintextAreRows) {
  EXPECT_EQ(read("!Name\n\n\nO\n\nO"), (Cells{{2, 0}, {4, 0}}));
}

TEST_F(LifeFiles, Life106CoordinatesKeepTheirPlace) {
  EXPECT_EQ(read("#Life 1.06\n-7 3\n5 9\n", Grid::with(Edge::wrap, 40, 40)),
            (Cells{{3, -7}, {9, 5}}));
}

TEST_F(LifeFiles, PatternsArePlacedAsInGolly) {
  const Grid grid = Grid::with(Edge::dead, 10, 10);
  EXPECT_EQ(read("x = 5, y = 4\no!", grid), (Cells{{-2, -2}}));
  EXPECT_EQ(read("x = 50, y = 4\no!", grid), (Cells{{-5, -5}}));
  EXPECT_EQ(read("#CXRLE Pos=3,-4\nx = 5, y = 4\no!", grid), (Cells{{-4, 3}}));
  EXPECT_EQ(read("!\n\n....O.O", grid), (Cells{{0, -1}, {0, 1}}));
}

TEST_F(LifeFiles, AMacrocellsSouthEastChildStartsAtZeroOne) {
  const std::string text = "[M2] (golly 3.3)\n#R B36/S23\n#G 7\n*$$..*$\n4 1 0 0 1\n";
  EXPECT_EQ(read(text), (Cells{{-7, -8}, {-5, -6}, {1, 0}, {3, 2}}));
  const life::Pattern pattern = life::read_pattern(scratch.path("p"));
  EXPECT_EQ(std::tie(pattern.rule, pattern.generation), std::tuple("B36/S23", 7U));
}

TEST_F(LifeFiles, TheOddStatesOfLifeHistoryAreAlive) {
  EXPECT_EQ(read("x = 3, y = 3, rule = LifeHistory\nBAD$2BC$AEA!"), glider);
  EXPECT_EQ(read("[M2]\n#R LifeHistory\n1 1 2 4 3\n2 0 0 0 1\n"), (Cells{{1, 0}, {2, 1}}));
  EXPECT_THAT([&] { return read("x = 2, y = 1, rule = LifeHistory\nAF!"); },
              is_refused_with("state 6"));
}

TEST_F(LifeFiles, AnEnormousMacrocellIsMeasuredWithoutBeingExpanded) {
  std::string text = "[M2]\n*$\n";
  for (int level = 4; level <= 50; ++level) {
    text += std::to_string(level);
    for (int child = 0; child < 4; ++child) text += " " + std::to_string(level - 3);
    text += "\n";
  }
  EXPECT_EQ(life::read_pattern(scratch.file("p", text)).live.x.size(), (Coord{1} << 50) - 7);
}

TEST_F(LifeFiles, GzipIsKnownByItsContentAndCheckedToTheEnd) {
  EXPECT_EQ(cells_in(scratch.file("plain.rle.gz", "bo$2bo$3o!")), glider);
  gzFile zipped = gzopen(scratch.path("zipped.rle").c_str(), "wb");
  gzputs(zipped, "bo$2bo$3o!");
  gzclose(zipped);
  EXPECT_EQ(cells_in(scratch.path("zipped.rle")), glider);
  const Bytes bytes = read_file(scratch.path("zipped.rle"));
  EXPECT_THAT([&] { return read(bytes.substr(0, bytes.size() - 3)); },
              is_refused_with("cut short"));
}

TEST_F(LifeFiles, AGzipFileMayUnpackOnlySoFar) {
  gzFile zipped = gzopen(scratch.path("mebibyte").c_str(), "wb");
  gzputs(zipped, std::string(1 << 20, ' ').c_str());
  gzclose(zipped);
  // Members of a gzip file unpack one after another. The pattern ends early, but all is checked.
  zipped = gzopen(scratch.path("glider").c_str(), "wb");
  gzputs(zipped, "bo$2bo$3o!");
  gzclose(zipped);
  Bytes bytes = read_file(scratch.path("glider"));
  for (int copy = 0; copy < 257; ++copy) bytes += read_file(scratch.path("mebibyte"));
  EXPECT_THAT([&] { return read(bytes); }, is_refused_with("over the limit of 256 MiB"));
}

TEST_F(LifeFiles, RefusalsGiveTheLineAndTheCause) {
  for (const auto& entry : std::map<std::string, std::string>{
           {"#C only a comment\n", "holds no pattern"},
           {"x = 3, y = 1\n\n99999999999999999999o!", "p:3: a count is over the limit"},
           {". O .\n. . O\n", "p:1: this row has blanks between"},
           {"010\n001\n", "draw dead cells as ."},
           {"x = 3, y = 1\no2", "p:2: a count is not followed"},
           {"1 2\n3 4\n", "p:1: a count is not followed"},
           {"x = 3, y = 1\n0o!", "p:2: a count is 0"},
           {"x = three, y = 1\no!", "p:1: 'three,' is not a width"},
           {"x = 3\no!", "p:1: the header should read"},
           {"x = 1, y = 1, rule = WireWorld\r\n2C!", "p:2: 'C' does not belong here"},
           {"My glider\nbo$2bo$3o!", "p:1: 'M' does not belong"},
           {".O\n..Q\n", "p:2: 'Q' does not belong"},
           {".#.\n..#\n###\n", "p:1: '#' does not belong"},
           {"#.#\n...\n", "p:1: # starts a comment"},
           {"#P 3 4\n.*\n", "must start with #Life 1.05"},
           {"#Life 1.06\n1 2 3\n", "p:2: '1 2 3' is not a cell's position"},
           {"#CXRLE Gen=1e30\no!", "p:1: the generation '1e30'"},
           {"#MCell 4.20\n", "MCell files are not supported"},
           {"[M2]\n*$\n5 1 0 0 0\n", "p:3: 1 is not an earlier node of level 4"},
           {"[M2]\n1 0 2 0 1\n", "more than two states"},
           {"[M2]\n........*$\n", "p:2: '*' does not belong"},
           {std::string("o\0!\0", 4), "UTF-16"}}) {
    EXPECT_THAT([&] { return read(entry.first); }, is_refused_with(entry.second));
  }
}

TEST_F(LifeFiles, TheWriterNamesThePositionTheGenerationAndTheGrid) {
  const std::array<std::uint8_t, 2> row{0b1100'0010, 0b1};
  EXPECT_EQ(life::rle_head({}, Grid::with(Edge::wrap, 0, 9), {{9, 17}, {-4, 5}}, 12, false),
            "#CXRLE Pos=9,-4 Gen=12\nx = 8, y = 9, rule = B3/S23:T0,9\n");
  life::RleWriter writer(9, -4);
  writer.add({8, -2, row});
  writer.add({8, 1, row});
  EXPECT_EQ(life::RleWriter(writer).finish(5), "2$o4b3o3$o4b3o4$\n");
  EXPECT_EQ(std::move(writer).finish(std::nullopt), "2$o4b3o3$o4b3o!\n");
}

TEST_F(LifeFiles, SlicesOfAnRleGiveWhatTheWholeDoes) {
  const auto in_slices = [&](const std::string& text, life::Coord cuts) {
    const std::string path = scratch.file("sliced.rle", text);
    const life::RleHead head = life::read_rle_head(path).value();
    std::vector<life::RleSlice> slices;
    for (life::Coord cut = 0; cut < cuts; ++cut)
      slices.push_back(scan_slice(path, head.body, head.body.part(cut, cuts)));
    const std::optional<life::Pattern> joined = join_slices(path, head, slices);
    if (!joined) return false;
    std::array<std::vector<std::array<life::Coord, 3>>, 2> runs;
    const auto into = [&](int list) {
      return [&runs, list](life::Range run, life::Coord y) {
        runs[list].push_back({run.begin, run.end, y});
      };
    };
    for (const life::RleSlice& slice : slices) read_slice(path, slice, into(0));
    const life::Pattern whole = life::read_pattern(path, into(1));
    EXPECT_EQ(runs[0], runs[1]);
    EXPECT_EQ(std::tie(joined->live, joined->text_checksum, joined->seems_cut_short, joined->rule),
              std::tie(whole.live, whole.text_checksum, whole.seems_cut_short, whole.rule));
    return true;
  };
  for (life::Coord cuts = 1; cuts < 18; ++cuts) {
    SCOPED_TRACE(cuts);
    EXPECT_TRUE(
        in_slices("\xEF\xBB\xBF#C $5\r\nx = 9, y = 30, rule = "
                  "B36/S23\r\n2$3bo$1\r\n2$$b12o2bo$o!\r\nSold for $o$ 0 #",
                  cuts));
    EXPECT_TRUE(in_slices("x = 3, y = 90\nbo$2bo$3o12$bo$2bo$3o$", cuts));
    EXPECT_FALSE(in_slices("x = 3, y = 3\nbo$2bo$\n#C not $ooo$ a row\n3o!", cuts));
    EXPECT_FALSE(in_slices("x = 3, y = 3\nbo$2bo$3o$bo$2bo$3q$bo!", cuts));
  }
}

}  // namespace
}  // namespace tessarun::test
