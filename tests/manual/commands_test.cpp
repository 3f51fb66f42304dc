// Every command of the README and the manual, in order and in one folder, as a reader would type
// it.

#include <regex>
#include <sstream>

#include "common/io/files.hpp"
#include "e2e/program.hpp"

namespace tessarun::test {
namespace {

namespace fs = std::filesystem;

/// The README, then the pages in the order of its table. Two of them need root or a cluster.
Words pages() {
  Words names{"README.md"};
  const std::string readme = read_file(source_path("README.md"));
  const std::regex row(R"(\n\| \[[a-z ]+\]\((docs/[a-z-]+\.md)\))");
  names.insert(names.end(), std::sregex_token_iterator(readme.begin(), readme.end(), row, 1), {});
  std::erase(names, "docs/install.md");
  std::erase(names, "docs/slurm.md");
  return names;
}

Words commands_in(const std::string& page) {
  Words commands;
  std::istringstream text(read_file(source_path(page)));
  bool is_shell = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      is_shell = line == "```sh";
    } else if (is_shell &&
               !line.starts_with("./")) {  // Those scripts build, and one runs this test.
      commands.push_back(line);
    }
  }
  return commands;
}

TEST(Manual, EveryCommandRunsWithAnInstalledCopy) {
  const Scratch scratch;
  const fs::path build = fs::path(TESSARUN_PROGRAM).parent_path();
  ASSERT_TRUE(install_to(scratch.path("prefix")));
  fs::create_directory_symlink(build, scratch.path("build"));
  fs::create_directory_symlink(scratch.path("prefix/share/tessarun/configs"),
                               scratch.path("configs"));
  const bool has_ffmpeg = run_in_shell("command -v ffmpeg", scratch.path()).exit_code == 0;
  int commands = 0;
  for (const std::string& page : pages()) {
    for (const std::string& line : commands_in(page)) {
      if (!has_ffmpeg && line.find("| ffmpeg") != std::string::npos) continue;
      const Finished finished = run_in_shell(
          R"(set -o pipefail && PATH="$PWD/prefix/bin:$PATH" && )" + line, scratch.path());
      EXPECT_EQ(finished.exit_code, 0) << page << ": " << line << "\n" << finished.errors;
      ++commands;
    }
  }
  EXPECT_GE(commands, 30);
}

}  // namespace
}  // namespace tessarun::test
