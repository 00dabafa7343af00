#include "core/base/error.h"
#include "core/project/file_state.h"
#include "core/project/project.h"
#include "core/project/text_search.h"
#include "core/workbench/line_map.h"
#include "tests/support/command_line.h"

#include <gmock/gmock.h>

#include <random>

namespace crosslane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Project, OpensABuildOrItsDatabaseAtTheSources) {
  const ScratchFolder folder;
  const Path source = folder.write("app/src/a.cu", "");
  folder.write("app/hip/src/a.hip", "");
  folder.write("app/.git/b.cu", "");
  const Path database =
      folder.write("out/compile_commands.json",
                   R"([{"directory": ".", "file": "../app/src/a.cu", "command": "nvcc -DN=4 -ccbin evil -c a.cu"},
          {"directory": ".", "file": "../app/lib/b.cu", "command": "nvcc -c b.cu"}])");
  const Project project = Project::open(database);
  EXPECT_EQ(project.root, folder.path() / "app");
  EXPECT_THAT(project.findFiles(), ElementsAre(source));
  EXPECT_THAT(project.settingsFor(source).portOptions.flags.defines, ElementsAre("N=4"));
  EXPECT_EQ(project.settingsFor(source).portFolder, folder.path() / "app/hip/src");

  folder.write("out/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=" + folder.path().string() + "\r\n");
  EXPECT_EQ(Project::open(folder.path() / "out").root, folder.path());
  std::filesystem::remove(database);
  EXPECT_THAT([&] { Project::open(folder.path() / "out"); },
              ThrowsMessage<Error>(HasSubstr("has no compile_commands.json")));
}

TEST(Project, WritesWhatItRead) {
  const ScratchFolder folder;
  const std::string text = R"({
  "version": 1,
  "portFolder": "amd",
  "defines": [
    "A=\"b c\""
  ],
  "hipArchitecture": "gfx1100",
  "launches": {
    "a.cu": "tests/a.json"
  }
}
)";
  const Project project = Project::around(folder.write("crosslane.json", text).parent_path() / "a.cu");
  EXPECT_EQ(project.settingsFor(folder.path() / "a.cu").launchFile, folder.path() / "tests/a.json");
  writeProjectFile(folder.path() / "copy.json", project.settings);
  EXPECT_EQ(readFile(folder.path() / "copy.json"), text);
}

TEST(Project, NeverCallsAnOldPortOnDiskVerified) {
  const UserRecords::Verification agreed{.fingerprint = 7, .agreed = true};
  EXPECT_EQ(stateOf({.isPorted = true, .fingerprint = 7}, agreed), FileState::Verified);
  EXPECT_EQ(stateOf({.isPorted = true, .isWrittenPortOld = true, .fingerprint = 7}, agreed), FileState::Stale);
}

TEST(Project, RefusesABadProjectFile) {
  const ScratchFolder folder;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{", "parse error"},
      {"[]", "no \"version\""},
      {R"({"version": 2})", "version 2"},
      {R"({"version": 1, "defines": "A"})", "\"defines\" is wrong"},
      {R"({"version": 1, "generators": [{"output": "a.cu", "command": []}]})", "empty command"},
      {std::string(100'000, '['), "nests more than 40 deep"}};
  for (const auto& [text, cause] : cases) {
    const Path file = folder.write("crosslane.json", text);
    EXPECT_THAT([&] { Project::open(file); }, ThrowsMessage<Error>(HasSubstr(cause)));
  }
}

TEST(Project, GeneratesFromTheCommandLineWithoutAShell) {
  const ScratchFolder folder;
  folder.write("crosslane.json",
               R"json({"version": 1, "generators": [{"output": "a.cu", "command": ["echo", "$(x); *"]}]})json");
  EXPECT_EQ(runCrosslane({"generate", folder.path()}).exitCode, 0);
  EXPECT_EQ(readFile(folder.path() / "a.cu"), "$(x); *\n");
}

TEST(TextSearch, CountsBytesInAnyEncoding) {
  EXPECT_EQ(replaceAllMatches("é😀 ab ab", {"AB", "c"}), "é😀 c c");
  EXPECT_EQ(replaceAllMatches("\xE9 ab\r\n", {.text = "(\\S) ab$", .replacement = "\\1", .isRegularExpression = true}),
            "\xE9\r\n");
}

TEST(LineMap, FollowsEdits) {
  const LineMap map = LineMap::between("a\nb\nc\nd\n", "new\na\nB\nd\n");
  EXPECT_THAT((std::array{map(1), map(2), map(4), map(99)}), ElementsAre(2, 3, 4, 0));
  EXPECT_EQ(LineMap::between("a\nb\nc\n", "a\nc\n")(2), 0);
}

TEST(LineMap, EditsGiveExactlyTheOtherText) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const auto anyText = [&] {
    std::string text(random() % 20, ' ');
    for (char& character : text) character = "ab\n\n\r"[random() % 5];
    return text;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string before = anyText();
    const std::string after = anyText();
    ASSERT_EQ(applyEdits(before, {0, before.size()}, lineEdits(before, after)), after);
  }
}

} // namespace
} // namespace crosslane::test
