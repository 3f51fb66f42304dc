#include <fmt/core.h>

#include "browser/browser.hpp"
#include "common/image/png.hpp"
#include "common/scene/exports/exports.hpp"

namespace tessarun::test {
namespace {

using scene::LitMesh;
using scene::Vector;
using testing::HasSubstr;
using testing::Not;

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

class Page : public BrowserTest {
 protected:
  void SetUp() override {
    if (!scene::can_write_page()) GTEST_SKIP() << "built without three.js (libjs-three)";
    BrowserTest::SetUp();
  }

  [[nodiscard]] Shown open(std::string_view fragment, std::string_view actions = "") const {
    const std::string page = scratch.path("page.html");
    write_page(page, mesh, title, {survey_origin - Vector{0, 1, 0}, survey_origin, mesh.up});
    return show(page, fragment, actions);
  }

  LitMesh mesh = walls();
  std::string title = "Walls";
};

TEST_F(Page, ShowsFrontsInSrgbAndTheValueAhead) {
  const Shown shown = open("");
  EXPECT_THAT(shown.pixel(0, 0), is_colour(188, 124, 0));
  EXPECT_THAT(shown.pixel(300, -200), is_colour(188, 124, 0));
  EXPECT_EQ(shown.inside("readout"), "Radiosity 49.9 lm/m² (RGB 100, 40, 0) on orange wall");
  EXPECT_THAT(shown.document, HasSubstr("three.js authors"));
}

TEST_F(Page, AStopOfExposureHalvesTheLight) {
  EXPECT_THAT(open("exposure=-1").pixel(0, 0), is_colour(137, 89, 0));
}

TEST_F(Page, FalseColourAgreesWithItsLegend) {
  mesh.radiosity.assign(8, {10, 10, 10});
  const Shown shown = open("false-colour");
  // The scale runs from 0.316 to 316, so 10 gets the middle colour.
  EXPECT_EQ(shown.inside("ticks"), "<div>≤ 0.316");
  EXPECT_THAT(shown.document, HasSubstr("<div>≥ 316</div></div>"));
  EXPECT_THAT(shown.pixel(0, 0), is_colour(40, 180, 120));
  EXPECT_THAT(shown.pixel(375, 200), Not(is_colour(40, 180, 120))) << "the legend is hidden";
}

TEST_F(Page, IlluminanceHasItsOwnScaleAndReading) {
  mesh.illuminance.assign(8, 316);
  const Shown shown = open("illuminance");
  EXPECT_THAT(shown.inside("quantity"), HasSubstr("Illuminance, lux"));
  EXPECT_THAT(shown.inside("readout"), testing::StartsWith("Illuminance 316 lux."));
  EXPECT_THAT(shown.pixel(0, 0), is_colour(255, 250, 225));
}

TEST_F(Page, ShowsATextureThroughGlass) {
  const std::vector<std::uint8_t> pixels{255, 255, 255, 188, 188, 188};
  mesh.paints = {{.colour_map = {.file = std::make_shared<scene::ImageFile>(
                                     scene::ImageFile{image::encode_png({2, 1, 3}, pixels)}),
                                 .is_blocky = true}},
                 {.glazing = 1, .transmittance = scene::Rgb{1, 1, 0}}};
  mesh.faces[2] = {4, 5, 6};
  mesh.faces[3] = {4, 6, 7};
  mesh.styles = {{0}, {0}, {1}, {1}};
  mesh.places = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {}, {}, {}, {}};
  mesh.paint_light.assign(8, {100, 100, 100});
  const Shown shown = open("");
  EXPECT_THAT(shown.pixel(-20, 0), is_colour(188, 188, 0));
  EXPECT_THAT(shown.pixel(20, 0), is_colour(137, 137, 0));
}

TEST_F(Page, TheAddressFollowsTheControlsAndArrowsWalkFromTheSlider) {
  const Shown shown = open("", R"(
      document.getElementById('mesh').click();
      const slider = document.getElementById('exposure');
      slider.dispatchEvent(new KeyboardEvent('keydown', {code: 'ArrowUp', bubbles: true}));
      const later = performance.now() + 1000;
      performance.now = () => later;
      dispatchEvent(new Event('resize'));
      slider.value = 2;
      slider.dispatchEvent(new Event('input', {bubbles: true}));
      document.getElementById('title').textContent = location.hash;)");
  EXPECT_THAT(shown.inside("title"), testing::StartsWith("#exposure=2&amp;mesh&amp;view="));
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
                                "onerror=document.body.remove()&gt;&amp;amp;\\xff"));
}

}  // namespace
}  // namespace tessarun::test
