// What the README and the installed files promise to a new user.

#include <regex>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::vector<std::string> matches_of(const std::string& pattern, const std::string& text) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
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
  ASSERT_TRUE(install_to(scratch.path("first")));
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
