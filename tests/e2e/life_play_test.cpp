#include <gmock/gmock.h>

#include <thread>

#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

using testing::HasSubstr;

/// A shell in a tmux server of its own.
class LifePlay : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(tmux({"new-session", "-d", "-x", "90", "-y", "20", "bash --norc"}).exit_code, 0);
    const std::string glider = scratch_.file("glider", "bo$2bo$3o!");
    type(
        {"before=$(stty -g); '" TESSARUN_PROGRAM "' life play --generations 0 " + glider, "Enter"});
    ASSERT_TRUE(shows("generation 0  population 5  paused"));
  }

  void TearDown() override { tmux({"kill-server"}); }

  Finished tmux(const Words& words) {
    return Running(Words{"-u", "-f", "/dev/null", "-S", scratch_.path("socket")} + words, alone,
                   "tmux")
        .wait();
  }

  void type(const Words& keys) { tmux(Words{"send-keys"} + keys); }

  testing::AssertionResult shows(const std::string& text) {
    std::string screen;
    for (int tries = 0; tries < 1000; ++tries) {
      screen = tmux({"capture-pane", "-p"}).out;
      if (screen.find(text) != std::string::npos) return testing::AssertionSuccess();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return testing::AssertionFailure() << "no '" << text << "' in\n" << screen;
  }

  void expect_restored_terminal() {
    type({"[ \"$(stty -g)\" = \"$before\" ] && echo same-$((1 + 1))", "Enter"});
    EXPECT_TRUE(shows("same-2"));
    EXPECT_THAT(tmux({"display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag}"}).out,
                HasSubstr("0 1 1"));
  }

 private:
  Scratch scratch_;
};

TEST_F(LifePlay, StepsZoomsPansRunsAndQuits) {
  type({"n", "n", "o"});
  EXPECT_TRUE(shows("generation 2  population 5  paused  scale 1:2"));
  EXPECT_TRUE(shows("▀"));
  type({"i", "Right", "Right", "Right", "Right", "Right", "Right", "Right", "Right", "n"});
  EXPECT_TRUE(shows("generation 3 "));
  EXPECT_THAT(tmux({"capture-pane", "-p"}).out, testing::Not(HasSubstr("▀")));
  type({"+", "Space"});
  EXPECT_TRUE(shows("32/s"));
  type({"q"});
  EXPECT_TRUE(shows("population  5 at generation"));
  expect_restored_terminal();
}

TEST_F(LifePlay, RestoresTheTerminalWhenSuspendedAndWhenTerminated) {
  type({"C-z"});
  EXPECT_TRUE(shows("Stopped"));
  type({"kill -TERM $(jobs -p); fg", "Enter"});
  EXPECT_TRUE(shows("stopped by a signal"));
  expect_restored_terminal();
}

}  // namespace
}  // namespace tessarun::test
