#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "common/base/files.hpp"
#include "common/image/colour_image.hpp"
#include "common/scene/exports/exports.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using scene::LitMesh;
using scene::Vector;
using testing::HasSubstr;
using testing::Not;

constexpr int window_width = 800;
constexpr int window_height = 600;
constexpr Vector survey_origin{512000.001, 5403000.002, 300};

/// Two walls far from the origin, with Z up. From the start, the front of the first fills the
/// picture, with its diagonal through the centre, and is seen through the back of the second.
LitMesh walls() {
  LitMesh mesh;
  mesh.up = {0, 0, 1};
  mesh.white = 200;
  for (const double y : {0.0, -0.5}) {
    for (const Vector corner :
         {Vector{-2, y, -2}, Vector{2, y, -2}, Vector{2, y, 2}, Vector{-2, y, 2}}) {
      mesh.positions.push_back(survey_origin + corner);
    }
  }
  mesh.radiosity.resize(4, {100, 40, 0});
  mesh.radiosity.resize(8, {0, 0, 100});
  mesh.faces = {{0, 1, 2}, {0, 2, 3}, {4, 6, 5}, {4, 7, 6}};
  mesh.objects = {{"orange wall", 2}, {"blue wall", 2}};
  return mesh;
}

auto is_colour(int red, int green, int blue) {
  const auto near = [](int level) {
    return testing::AllOf(testing::Ge(level - 2), testing::Le(level + 2));
  };
  return testing::ElementsAre(near(red), near(green), near(blue));
}

struct Shown {
  image::ColourImage screenshot;
  std::string document;

  /// In pixels from the centre.
  [[nodiscard]] std::array<int, 3> pixel(int right, int down) const {
    const int first =
        3 * ((screenshot.height / 2 + down) * screenshot.width + screenshot.width / 2 + right);
    const auto& levels = screenshot.pixels;
    return {levels.at(first), levels.at(first + 1), levels.at(first + 2)};
  }

  /// The markup within the element that has this id, up to its first closing tag.
  [[nodiscard]] std::string inside(std::string_view id) const {
    const std::size_t start = document.find('>', document.find(fmt::format("id=\"{}\"", id))) + 1;
    return document.substr(start, document.find("</", start) - start);
  }
};

class Page : public testing::Test {
 protected:
  void SetUp() override {
    if (!scene::can_write_page()) GTEST_SKIP() << "built without three.js (libjs-three)";
    if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "chromium is missing";
  }

  /// `actions` is JavaScript that plays the user once the page has started.
  [[nodiscard]] Shown open(std::string_view fragment, std::string_view actions = "") const {
    const std::string page = scratch_.path("page.html");
    write_page(page, mesh, title, {survey_origin - Vector{0, 1, 0}, survey_origin, mesh.up});
    write_file(page, read_file(page) + fmt::format("<script>{}</script>", actions));
    const std::string command = fmt::format(
        "cd '{0}' && timeout 100 chromium --headless --no-sandbox --use-angle=swiftshader "
        "--enable-unsafe-swiftshader --disable-background-networking --disable-component-update "
        "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size={1},{2} "
        "--virtual-time-budget=2000 --screenshot=shot.png --dump-dom 'file://{3}#{4}' "
        ">document.html 2>errors.txt",
        scratch_.path(), window_width, window_height, page, fragment);
    EXPECT_EQ(std::system(command.c_str()), 0) << read_file(scratch_.path("errors.txt"));
    return {image::decode_colour_png(read_file(scratch_.path("shot.png"))),
            read_file(scratch_.path("document.html"))};
  }

  LitMesh mesh = walls();
  std::string title = "Walls";

 private:
  Scratch scratch_;
};

TEST_F(Page, ShowsFrontsInSrgbAndTheValueAhead) {
  const Shown shown = open("");
  EXPECT_THAT(shown.pixel(0, 0), is_colour(188, 124, 0));
  EXPECT_THAT(shown.pixel(300, -200), is_colour(188, 124, 0));
  EXPECT_EQ(shown.inside("readout"), "49.9 lm/m² (RGB 100, 40, 0) on orange wall");
  EXPECT_THAT(shown.document, HasSubstr("three.js authors"));
}

TEST_F(Page, AStopOfExposureHalvesTheLight) {
  EXPECT_THAT(open("exposure=-1").pixel(0, 0), is_colour(137, 89, 0));
}

TEST_F(Page, FalseColourAgreesWithItsLegend) {
  mesh.radiosity.assign(8, {10, 10, 10});
  const Shown shown = open("false-colour");
  // The scale runs from 0.316 to 316, so 10 gets the middle colour.
  EXPECT_EQ(shown.inside("ticks"), "<div>0.316");
  EXPECT_THAT(shown.document, HasSubstr("<div>316</div></div>"));
  EXPECT_THAT(shown.pixel(0, 0), is_colour(40, 180, 120));
  EXPECT_THAT(shown.pixel(375, 200), Not(is_colour(40, 180, 120))) << "the legend is hidden";
}

TEST_F(Page, MeshDrawsTheEdgesOnly) {
  const Shown shown = open("mesh");
  EXPECT_LT(shown.pixel(0, -1)[0], 120);
  EXPECT_THAT(shown.pixel(20, 20), is_colour(188, 124, 0));
}

TEST_F(Page, TheUserWalksThroughAWallTurnsRoundAndResets) {
  const std::string walk_and_turn = R"(
      const view = document.getElementById('view');
      view.dispatchEvent(new WheelEvent('wheel', {deltaY: -4000}));
      view.dispatchEvent(new PointerEvent('pointerdown', {pointerId: 1, clientX: -1.8 * view.clientHeight}));
      view.dispatchEvent(new PointerEvent('pointermove', {pointerId: 1}));)";
  EXPECT_THAT(open("", walk_and_turn).pixel(0, 0), is_colour(0, 0, 188));
  EXPECT_THAT(open("", walk_and_turn + "document.getElementById('reset').click();").pixel(0, 0),
              is_colour(188, 124, 0));
}

TEST_F(Page, AHeldKeyWalks) {
  mesh.radiosity[1] = mesh.radiosity[2] = {0, 200, 0};
  // The wall runs from orange on the left to green on the right. The clock allows one step.
  const Shown shown = open("", R"(
      dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyD', shiftKey: true}));
      const later = performance.now() + 1000;
      performance.now = () => later;)");
  EXPECT_GT(shown.pixel(0, 0)[1], 207) << "203 at the start";
}

TEST_F(Page, HostileNamesStayText) {
  title = "</title></script><script>document.body.remove()</script>\"'\\{{faces}}";
  mesh.objects[0].name = "<!--<script><img src=x onerror=document.body.remove()>&amp;\xFF";
  const Shown shown = open("");
  EXPECT_THAT(shown.pixel(0, 0), is_colour(188, 124, 0));
  EXPECT_EQ(shown.inside("title"),
            "&lt;/title&gt;&lt;/script&gt;&lt;script&gt;document.body.remove()&lt;/script&gt;"
            "\"'\\{{faces}}");
  EXPECT_THAT(shown.inside("readout"),
              testing::EndsWith("&lt;!--&lt;script&gt;&lt;img src=x "
                                "onerror=document.body.remove()&gt;&amp;amp;\uFFFD"));
}

}  // namespace
}  // namespace tessarun::test
