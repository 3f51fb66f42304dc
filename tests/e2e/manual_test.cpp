// What the README and the installed files promise to a new user.

#include <regex>
#include <sstream>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// In `folder`, with the build's own launcher as mpirun.
Finished run_in_shell(const std::string& line, const std::string& folder) {
  return Running({"-c", R"(cd "$1" && mpirun() { command "$TESSARUN_MPIRUN" "$@"; } && )" + line,
                  "bash", folder},
                 alone, "bash")
      .wait();
}

std::vector<std::string> matches_of(const std::string& pattern, const std::string& text) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

TEST(Manual, TheReadmesCommandsRun) {
  const Scratch scratch;
  fs::create_directory_symlink(fs::path(TESSARUN_PROGRAM).parent_path(), scratch.path("build"));
  fs::create_directory_symlink(source_path("configs"), scratch.path("configs"));
  int commands = 0;
  std::istringstream readme(read_file(source_path("README.md")));
  bool is_code = false;
  for (std::string line; std::getline(readme, line);) {
    if (line.starts_with("```")) is_code = !is_code;
    if (!is_code || line.empty() || line.starts_with("```")) continue;
    // These two build, and one runs this very test.
    if (line.starts_with("./run.sh ") || line.starts_with("./test.sh ")) continue;
#ifndef TESSARUN_HAS_RENDERING
    if (std::regex_search(line, std::regex("tessarun (radiosity|render) "))) continue;
#endif
    const Finished finished = run_in_shell(line, scratch.path());
    EXPECT_EQ(finished.exit_code, 0) << line << "\n" << finished.errors;
    ++commands;
  }
  EXPECT_GE(commands, 3);
}

TEST(Manual, EveryLinkLeadsToAFile) {
  std::vector<fs::path> pages{source_path("README.md")};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry);
  }
  for (const fs::path& page : pages) {
    for (const std::string& link : matches_of(R"([^&]\]\(([^):#]+)[)#])", read_file(page)))
      EXPECT_TRUE(exists(page.parent_path() / link)) << page << " links to " << link;
    for (const std::string& path :
         matches_of(R"(`((?:src|tests|scripts|configs)/[\w./-]+)`)", read_file(page)))
      EXPECT_TRUE(fs::exists(source_path(path))) << page << " names " << path;
  }
}

TEST(Manual, TheManPageHasEveryCommandAndCommonFlag) {
  std::string page = read_file(source_path("packaging/tessarun.1.in"));
  std::erase(page, '\\');
  const std::string help = run({"puzzle", "solve", "--help"}).out;
  const std::size_t start = help.find("Common options");
  const Words flags =
      matches_of(R"((--[a-z-]+))", help.substr(start, help.find("Examples:") - start));
  const Words commands = matches_of(R"(tessarun ([a-z]+ [a-z]+) )", run({"--help"}).out);
  EXPECT_GT(flags.size(), 10U);
  EXPECT_GT(commands.size(), 10U);
  for (const std::string& name : flags + commands) EXPECT_THAT(page, HasSubstr(name));
}

TEST(Manual, AnInstalledCopyRunsTheDemoAfterAMove) {
  const Scratch scratch;
  const std::string build = fs::path(TESSARUN_PROGRAM).parent_path();
  ASSERT_EQ(Running({"--install", build, "--prefix", scratch.path("first")}, alone, CMAKE_PROGRAM)
                .wait()
                .exit_code,
            0);
  fs::rename(scratch.path("first"), scratch.path("my prefix"));

  const Finished demo = run_in_shell("'my prefix/bin/tessarun-demo'", scratch.path());

  ASSERT_EQ(demo.exit_code, 0) << demo.errors;
  EXPECT_THAT(demo.out, testing::ContainsRegex("population +633"));
  EXPECT_THAT(demo.out + demo.errors, testing::Not(HasSubstr(source_path("configs"))));
  EXPECT_THAT(read_file(scratch.path("tessarun-demo/life.gif")), testing::StartsWith("GIF89a"));
  EXPECT_THAT(run_in_shell(R"(. 'my prefix/share/tessarun/slurm/site.sh'; "$TESSARUN" --version)",
                           scratch.path())
                  .out,
              testing::StartsWith("tessarun "));
}

}  // namespace
}  // namespace tessarun::test
