#include "browser/browser.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using CensusPage = BrowserTest;

TEST_F(CensusPage, DrawsEachObjectAndMarksTheRareOnes) {
  record_of({"life", "census", "--soups", "12000", "--size", "8x8", "--random", "0,0.5", "-o",
             scratch.path("p.html")});
  const Shown shown = show(scratch.path("p.html"), "", R"(addEventListener('load', () => {
    element('ensemble').value = 1;
    element('ensemble').onchange();
    const figures = [...document.querySelectorAll('.objects figure')];
    const drawnRight = figures.every((figure) => {
      const [, cells] = figure.querySelector('small').title.match(/^xs(\d+)/) ?? [];
      return !cells || figure.querySelector('path').getAttribute('d').split('M').length === +cells + 1;
    });
    const marked = figures.map((figure) => [figure.querySelector('span').textContent === '1', figure.matches('.rare')]);
    element('longest').textContent = [drawnRight, marked.some(([, rare]) => rare),
      marked.every(([once, rare]) => once === rare), cellsOf('xp2_1y01wz2').join(';'),
      element('lifespans').textContent.includes('10,000')].join(' ');
  }))");
  EXPECT_EQ(shown.inside("longest"), "true true true 0,0;5,0;0,6 true");
  EXPECT_THAT(shown.document, testing::HasSubstr("<b>beehive</b>"));
}

}  // namespace
}  // namespace tessarun::test
