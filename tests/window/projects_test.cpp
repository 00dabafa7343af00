#include "tests/window/window_test.h"

#include <QTest>

namespace crosslane::test {
namespace {

constexpr std::string_view withFindings = R"(#include "absent_one.h"
#include "absent_two.h"
__global__ void k(int* p) { *p = 1; }
)";

class Projects : public Window {
protected:
  std::string stateShownFor(const QString& name) {
    const auto items = window().docks().project->findChild<QTreeWidget*>()->findItems(name, Qt::MatchRecursive);
    return items.isEmpty() ? "absent" : items.front()->text(1).trimmed().toStdString();
  }
  bool reaches(const QString& name, std::string_view state) {
    return waitFor([&] { return stateShownFor(name) == state; });
  }
};

TEST_F(Projects, ShowEachFilesStateAndRememberVerdicts) {
  folder.write("crosslane.json", R"({"version": 1, "includeFolders": ["include"], "defines": ["STEP=4"]})");
  const Path header = folder.write("include/step.cuh", "__device__ inline int step() { return STEP + warpSize; }\n");
  const Path good =
      folder.write("src/good.cu", "#include <step.cuh>\n__global__ void k(int* p) { p[threadIdx.x] = step(); }\n");
  folder.write("src/open.cu", withFindings);
  start(folder.path());
  EXPECT_TRUE(reaches("good.cu", "compiles"));
  EXPECT_TRUE(reaches("open.cu", "findings"));
  EXPECT_TRUE(reaches("step.cuh", "ported"));

  window().opener().open(good);
  press("Ctrl+F5");
  ASSERT_TRUE(waitFor([&] { return !workspace().survey().hasErrand(); }));
  EXPECT_THAT(banner(), testing::AllOf(HasSubstr("src/open.cu"), Not(HasSubstr("good.cu"))));
  EXPECT_TRUE(reaches("good.cu", "verified")) << wordsIn(window().docks().verify);
  restart();
  EXPECT_TRUE(reaches("good.cu", "verified"));
  EXPECT_TRUE(reaches("step.cuh", "ported"));
  writeFile(header, "__device__ inline int step() { return 1; }\n");
  EXPECT_TRUE(reaches("good.cu", "stale"));
}

TEST_F(Projects, CompileAPortWithTheHandEditsOfItsHeader) {
  folder.write("crosslane.json", R"({"version": 1, "includeFolders": ["include"]})");
  const Path header = folder.write("include/step.cuh", "__device__ inline int step() { return 1; }\n");
  const Path kernel = folder.write("src/k.cu", "#include <step.cuh>\n__global__ void k(int* p) { *p = step(); }\n");
  start(header, {View::Amdgcn});
  retype(Side::Port, "return 1", "return 4660");
  press("Ctrl+S");
  EXPECT_THAT(readFile(folder.path() / "hip/include/step.cuh"), HasSubstr("4660"));
  window().opener().open(kernel);
  settle();
  EXPECT_NE(lineOf(listing(View::Amdgcn), "0x1234"), 0);

  command("write all");
  ASSERT_TRUE(waitFor([&] { return !workspace().survey().hasErrand(); }));
  EXPECT_EQ(readFile(folder.path() / "hip/src/k.hip"), text(Side::Port));
  EXPECT_THAT(readFile(folder.path() / "hip/include/step.cuh"), HasSubstr("4660"));
}

TEST_F(Projects, PortAHeaderForAllOfItsUsers) {
  folder.write("crosslane.json", R"({"version": 1})");
  folder.write("point.cuh", "struct Point { float4 at; };\n");
  const Path plain = folder.write("a.cu", "#include \"point.cuh\"\n__global__ void a(Point* p) { p->at.x = 77; }\n");
  // HIP's float4 has this operator already, so the whole program needs a plain one.
  const Path other =
      folder.write("b.cu", "#include \"point.cuh\"\n"
                           "__device__ float4 operator+(float4 a, float4 b) { return {a.x - b.x, 0, 0, 0}; }\n"
                           "__global__ void b(Point* p) { p->at = p->at + p[1].at; }\n");
  const Path host = folder.write("host.cpp", "#include <cuda_runtime.h>\n#include \"point.cuh\"\nPoint origin;\n");
  const Path ports = folder.path() / "hip";
  ASSERT_EQ(runCrosslane({"port", folder.path(), "-o", ports}).exitCode, 0);
  const std::string header = readFile(ports / "point.cuh");
  ASSERT_THAT(header, HasSubstr("crosslane"));

  start(plain);
  retype(Side::Source, "77", "78");
  press("Ctrl+S");
  EXPECT_THAT(readFile(ports / "a.hip"), HasSubstr("78"));
  EXPECT_EQ(readFile(ports / "point.cuh"), header);
  ASSERT_EQ(runCrosslane({"port", plain, "-o", ports}).exitCode, 0);
  EXPECT_EQ(readFile(ports / "point.cuh"), header);

  window().opener().open(host);
  settle();
  EXPECT_EQ(text(Side::Port), readFile(ports / "host.cpp"));
  EXPECT_EQ(document().port()->path(), ports / "host.cpp");
  writeFile(other, "#include \"point.cuh\"\n");
  EXPECT_TRUE(reaches("point.cuh", "stale"));
}

TEST_F(Projects, WorkThroughFindings) {
  startOn(withFindings);
  const ui::FindingsPane* pane = window().docks().findings;
  ASSERT_THAT(titlesIn(pane), ElementsAre(HasSubstr("absent_one.h"), HasSubstr("absent_two.h")));
  pane->findChild<QLineEdit*>()->setText("two");
  EXPECT_THAT(titlesIn(pane), ElementsAre(HasSubstr("absent_two.h")));
  pane->findChild<QLineEdit*>()->clear();

  press("F8");
  press("F8");
  EXPECT_EQ(editor(Side::Source).caretLine(), 2);
  EXPECT_THAT(wordsIn(pane), HasSubstr(pane->current()->fix));
  answerDialog("Dismiss", "the build makes it");
  press("Ctrl+Shift+M");
  settle();
  EXPECT_THAT(titlesIn(pane), ElementsAre(HasSubstr("absent_one.h")));
  EXPECT_THAT(readFile(folder.path() / "crosslane.json"), HasSubstr(R"("reason": "the build makes it")"));

  press("F8");
  press("Ctrl+.");
  settle();
  EXPECT_THAT(text(Side::Source), HasSubstr("crosslane: allow(header-not-found)"));
  EXPECT_THAT(titlesIn(pane), IsEmpty());
}

TEST_F(Projects, GoFromFindingToFindingAcrossFiles) {
  const Path first = folder.write("a.cuh", "#include \"absent_one.h\"\n");
  folder.write("b.cuh", "int fine;\n");
  const Path last = folder.write("c.cuh", "\n#include \"absent_two.h\"\n");
  start(folder.path());
  ASSERT_TRUE(reaches("c.cuh", "findings"));
  window().opener().open(first);
  settle();
  press("F8");
  press("F8");
  ASSERT_EQ(document().path(), last);
  EXPECT_TRUE(waitFor([&] { return editor(Side::Source).caretLine() == 2; }));
  press("Shift+F8");
  EXPECT_EQ(document().path(), first);
}

TEST_F(Projects, SaveForAnErrandOnlyWhenAsked) {
  const Path file = folder.write("a.cuh", "int a;\n");
  start(folder.path());
  window().opener().open(file);
  retype(Side::Source, "a", "b");
  answerDialog("Cancel");
  press("Ctrl+F5");
  EXPECT_FALSE(workspace().survey().hasErrand());
  EXPECT_EQ(readFile(file), "int a;\n");
}

TEST_F(Projects, PortStringsWhereTheSettingsSaySo) {
  startOn("const char* code = \"x = __shfl_down_sync(mask, x, 1);\";\n");
  ASSERT_THAT(text(Side::Port), Not(HasSubstr("crosslane::")));
  Project project = workspace().projectOf(document().path());
  project.settings.portStrings = true;
  workspace().saveProject(project);
  settle();
  EXPECT_THAT(text(Side::Port), HasSubstr("crosslane::shfl_down_sync"));
  ASSERT_LE(runCrosslane({"port", document().path(), "-o", folder.path() / "out"}).exitCode, 1);
  EXPECT_EQ(readFile(folder.path() / "out/k.hip"), text(Side::Port));
}

TEST_F(Projects, FindInPortsToo) {
  folder.write("a.cuh", "cudaError_t first;\nint hipSize;\n");
  const Path open = folder.write("b.cuh", "cudaError_t second;\n");
  ASSERT_EQ(runCrosslane({"port", folder.path(), "-o", folder.path() / "hip"}).exitCode, 0);
  start(folder.path());
  ASSERT_TRUE(reaches("b.cuh", "ported"));
  window().opener().open(open);
  settle();
  retype(Side::Port, "second", "unsaved");
  press("Ctrl+Shift+F");
  const ui::SearchPane* pane = window().docks().search;
  pane->fields().regularExpression->click();
  type("hip[A-Z]\n");
  ASSERT_TRUE(
      waitFor([&] { return std::ranges::count(titlesIn(pane), "int hipSize;") != 0 && titlesIn(pane).size() == 3; }));
  EXPECT_THAT(titlesIn(pane), ElementsAre("int hipSize;", "hipError_t first;", "hipError_t unsaved;"));
}

TEST_F(Projects, OfferTheFolderOfAHeaderThatTheCompilerMisses) {
  folder.write("lib/gpu/step.cuh", "#define STEP 4660\n");
  folder.write("src/k.cu", "#include <gpu/step.cuh>\n__global__ void k(int* p) { *p = STEP; }\n");
  start(folder.path(), {View::Ptx});
  ASSERT_TRUE(waitFor([&] { return !titlesIn(window().docks().findings).empty(); }));
  press("F8");
  press("Ctrl+.");
  EXPECT_THAT(readFile(folder.path() / "crosslane.json"), HasSubstr("\"lib\""));
  EXPECT_TRUE(waitFor([&] { return lineOf(listing(View::Ptx), "4660") != 0; }));
}

TEST_F(Projects, CloseAFindingThatWasPortedByHand) {
  startOn("__global__ void k(unsigned* p) {\n  asm(\"mov.u32 %0, %%pm0;\" : \"=r\"(*p));\n}\n");
  ASSERT_THAT(titlesIn(window().docks().findings), ElementsAre(HasSubstr("%pm0")));
  ui::SourceEditor& hip = editor(Side::Port);
  hip.setFocus();
  hip.select({hip.lineStart(lineOf(hip, "#error")), hip.bytes().rfind(';')});
  type("*p = 0");
  settle();
  EXPECT_THAT(titlesIn(window().docks().findings), IsEmpty());
  press("Ctrl+Alt+Z");
  EXPECT_EQ(titlesIn(window().docks().findings).size(), 1U);
}

TEST_F(Projects, RunAGeneratorOnlyOnceTheUserAgrees) {
  const auto name = [this](const std::string& text) {
    folder.write("crosslane.json",
                 R"({"version": 1, "generators": [{"output": "made.cu", "command": ["echo", ")" + text + "\"]}]}");
  };
  const Path made = folder.path() / "made.cu";
  name("int first;");
  start(folder.path());
  ASSERT_TRUE(reaches("made.cu", ""));
  EXPECT_THAT(banner(), HasSubstr("None has run"));
  answerDialog("Cancel");
  command("run generators");
  EXPECT_FALSE(workspace().survey().hasErrand());
  EXPECT_FALSE(std::filesystem::exists(made));

  answerDialog("Allow and Run");
  window().banner().findChild<QPushButton*>()->click();
  ASSERT_TRUE(waitFor([&] { return !workspace().survey().hasErrand(); }));
  EXPECT_EQ(readFile(made), "int first;\n");

  name("int second;");
  restart();
  EXPECT_THAT(banner(), HasSubstr("None has run")) << "consent is for the very commands that were shown";
  EXPECT_THROW(workspace().startErrand(ProjectSurvey::Errand::Generate), Error);
}

TEST_F(Projects, FindAndReplaceInFiles) {
  const Path closed = folder.write("a.cuh", "int tile;\r\n");
  const Path open = folder.write("b.cuh", "\nint tile, tiles;\n");
  start(folder.path());
  ASSERT_TRUE(reaches("b.cuh", "ported"));
  press("Ctrl+P");
  type("b.cuh\n");
  press("Ctrl+Shift+F");
  type("tile");
  const ui::SearchPane* pane = window().docks().search;
  pane->fields().wholeWords->click();
  ASSERT_TRUE(waitFor([&] { return titlesIn(pane).size() == 2; }));
  pane->fields().replacement->setText("patch");
  answerDialog("Replace");
  pane->findChild<QPushButton*>()->click();
  EXPECT_EQ(readFile(closed), "int patch;\r\n");
  EXPECT_EQ(text(Side::Source), "\nint patch, tiles;\n");
  EXPECT_EQ(readFile(open), "\nint tile, tiles;\n");
}

} // namespace
} // namespace crosslane::test
