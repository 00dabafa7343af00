#include "tests/views/run/run_test.h"

#include <QStatusBar>

#include <csignal>

namespace crosslane::test {
namespace {

using testing::AllOf;
using testing::StartsWith;

constexpr std::string_view waitingProgram = R"(#include <cstdio>
#include <unistd.h>
__global__ void twice(int* value) { *value *= 2; }
int main(int count, char** words) {
  int value = 21, *copy;
  cudaMalloc(&copy, 4);
  cudaMemcpy(copy, &value, 4, cudaMemcpyHostToDevice);
  twice<<<1, 1>>>(copy);
  cudaMemcpy(&value, copy, 4, cudaMemcpyDeviceToHost);
  printf("twice gives %d\n", value);
  if (count == 1) return 3;
  printf("<%s> waits as %d under %d\n", words[1], getpid(), getppid());
  pause();
}
)";

TEST_F(Runs, ADifferenceLeadsFromTheTableThroughItsBufferToItsStore) {
  startOnLaptop(twoKernels);
  retype(Side::Port, "+= 77", "+= threadIdx.x % 8 == 5 ? 78 : 77");
  press("F5");
  ASSERT_TRUE(finishes());
  push(*window().docks().verify->header(), "Table of Verdicts");
  auto& table = named<ui::ResultTable>(*tools().results, "Kernels and verdicts");
  EXPECT_THAT(rowWith(table, "scale"), StartsWith("agree|"));
  EXPECT_THAT(rowWith(table, "offset"), StartsWith("differ|"));
  keepPictures("verdicts");

  press("Return");
  ui::BufferView& buffers = *tools().results->buffers;
  auto& map = *buffers.findChild<ui::DifferenceMap*>();
  ASSERT_TRUE(waitFor([&] { return map.map().differing != 0; }));
  const auto& values = *buffers.findChild<ui::CellTable*>();
  EXPECT_EQ(values.currentIndex().row(), 5);
  EXPECT_EQ(values.cell(5, 2).text, "+1");
  push(buffers, "Next ›");
  EXPECT_EQ(values.currentIndex().row(), 13);
  QTest::mouseClick(&map, Qt::LeftButton, {}, map.cellRect(2).center());
  press("Right");
  EXPECT_EQ(values.currentIndex().row(), 3 * map.map().valuesPerCell);
  keepPictures("buffers");

  push(buffers, "Step to the Store");
  ASSERT_TRUE(waitFor([&] { return window().learn().step->isReady(); }));
  EXPECT_THAT(wordsIn(&window().learn().step->wave(Side::Port)), HasSubstr("Lane 5 stores"));
}

TEST_F(Runs, AProgramPrintsAsItRunsAndStopEndsIt) {
  startOnLaptop(waitingProgram);
  press("Ctrl+Return");
  ASSERT_TRUE(prints("ended with status 3")) << output();
  EXPECT_THAT(output(), AllOf(HasSubstr("twice gives 42\n"), HasSubstr("sim:gfx942")));

  actInDialog("Run Options", [&](QDialog& dialog) {
    named<QLineEdit>(dialog, "Program's arguments").setText(R"("a $b")");
    keepPictures("options", &dialog);
    push(dialog, "OK");
  });
  const auto startAndFind = [&](const QString& before) {
    press("Ctrl+Return");
    EXPECT_TRUE(prints("<a $b> waits as")) << output();
    return ui::toQt(output()).section(before, 1).simplified().section(' ', 0, 0).toInt();
  };
  const auto ends = [](pid_t process) {
    return waitFor([&] { return !std::filesystem::exists("/proc/" + std::to_string(process) + "/exe"); });
  };
  const pid_t program = startAndFind("waits as ");
  ASSERT_GT(program, 1);
  EXPECT_THAT(wordsIn(window().statusBar()), HasSubstr("Running k.hip on sim:gfx942"));
  keepPictures("output");
  press("Shift+F5");
  EXPECT_TRUE(prints("Stopped"));
  EXPECT_TRUE(ends(program));

  const pid_t worker = startAndFind("under ");
  ASSERT_GT(worker, 1);
  ::kill(worker, SIGKILL);
  EXPECT_TRUE(prints("the process that compiles and compares stopped"));
  EXPECT_FALSE(window().commands()["Stop"].isEnabled());
}

TEST_F(Runs, TheFormWritesALaunchFileThatRunTakes) {
  startOnLaptop(twoKernels);
  actInDialog("Launch Arguments", [&](QDialog& dialog) {
    waitFor([&] { return named<QPushButton>(dialog, "Save").isEnabled(); });
    named<QLineEdit>(dialog, "Grid").setText("1");
    named<QLineEdit>(dialog, "Block").setText("many");
    named<QComboBox>(dialog, "Contents of data").setCurrentText("0, 1, 2, …");
    push(dialog, "Save");
    EXPECT_TRUE(waitFor([&] { return wordsIn(&dialog).find("\"many\" is not") != std::string::npos; }));
    keepPictures("launch", &dialog);
    named<QLineEdit>(dialog, "Block").setText("10");
    push(dialog, "Save");
  });
  press("Ctrl+Shift+Return");
  ASSERT_TRUE(finishes());
  ui::BufferView& buffers = *tools().results->buffers;
  EXPECT_TRUE(buffers.isVisible()) << output();
  ASSERT_TRUE(waitFor([&] { return wordsIn(&buffers).find("changed") != std::string::npos; }));
  EXPECT_THAT(wordsIn(&buffers), HasSubstr("9 of 1,024 values changed"));
  EXPECT_EQ(buffers.findChild<ui::CellTable*>()->cell(7, 1).text, "21 (0x00000015)");
}

TEST_F(Runs, AgreementOfOneKernelDoesNotMarkTheFileVerified) {
  startOnLaptop(twoKernels);
  retype(Side::Port, "+= 77", "-= 77");
  session().setChoices({.kernel = "scale"});
  press("F5");
  ASSERT_TRUE(finishes());
  settle();
  EXPECT_EQ(badgeOf(*window().docks().verify), "agree");
  EXPECT_NE(workspace().stateOf(document().path()), FileState::Verified);
}

TEST_F(Runs, AProgramOfSeveralFilesRunsAndGoesStaleWithEach) {
  const Path other = folder.write("other.cu", "cudaError_t settle() { return cudaDeviceSynchronize(); }\n");
  startOnLaptop("cudaError_t settle();\nint main() { return settle() == cudaSuccess ? 7 : 1; }\n");
  RunSession& program = session();
  program.setChoices({.otherFiles = {"other.cu"}});
  press("Ctrl+Return");
  ASSERT_TRUE(finishes());
  EXPECT_TRUE(prints("ended with status 7")) << output();
  EXPECT_EQ(program.ran().status, LiveStatus::Current);
  window().opener().open(other);
  retype(Side::Source, "cudaDeviceSynchronize", "cudaGetLastError");
  EXPECT_TRUE(waitFor([&] { return program.ran().status == LiveStatus::Stale; }));
}

TEST_F(Runs, ExportsAReportAndAJob) {
  startOnLaptop(std::string(twoKernels) + "// <script>\n");
  retype(Side::Port, "// <script>", "// <b>unsaved");
  actOnFile("Export HTML Report", folder.path() / "k.html");
  ASSERT_TRUE(finishes());
  EXPECT_THAT(readFile(folder.path() / "k.html"),
              AllOf(HasSubstr("&lt;b&gt;unsaved"), HasSubstr("all 2 kernels agree"), Not(HasSubstr("<script>"))));

  const Path job = folder.path() / "k.job";
  actOnFile("Export Job", job);
  ASSERT_TRUE(finishes());
  EXPECT_THAT(banner(), HasSubstr("sh run.sh"));
  actOnFile("Import Job", job);
  ASSERT_TRUE(finishes());
  settle();
  EXPECT_THAT(wordsIn(window().docks().verify), HasSubstr("holds no results"));
}

TEST_F(Runs, ExportsWhatDiffersAndKeepsTheVerdict) {
  startOnLaptop(twoKernels);
  retype(Side::Port, "+= 77", "-= 77");
  actOnFile("Export Launch That Differs", folder.path() / "differs.json");
  ASSERT_TRUE(finishes());
  EXPECT_THAT(readFile(folder.path() / "differs.json"), AllOf(HasSubstr("offset"), Not(HasSubstr("scale"))));

  const std::shared_ptr<const VerifyReport> report = document().verification().report().value;
  actOnFile("Export JUnit Report", folder.path() / "k.xml");
  ASSERT_TRUE(finishes());
  EXPECT_THAT(readFile(folder.path() / "k.xml"), HasSubstr(R"(failures="1")"));
  EXPECT_EQ(document().verification().report().value, report) << "nothing is verified twice";

  press("Ctrl+S");
  restart();
  EXPECT_EQ(badgeOf(*window().docks().verify), "differ");
  EXPECT_THAT(wordsIn(window().docks().verify), HasSubstr("was kept from"));
  retype(Side::Port, "-= 77", "+= 77");
  press("Ctrl+S");
  restart();
  EXPECT_THAT(titlesIn(window().docks().verify), IsEmpty());
}

TEST_F(Runs, ThePickerTakesAndRemembersOtherMachines) {
  startOnLaptop(twoKernels);
  actInDialog("Other Device", [&](QDialog& dialog) {
    auto& field = named<QLineEdit>(dialog, "Device");
    field.setText("ssh:-oProxyCommand=x/hip:0");
    EXPECT_FALSE(named<QPushButton>(dialog, "Use").isEnabled());
    field.setText("slurm:gpu/cuda:1");
    keepPictures("device", &dialog);
    push(dialog, "Use");
  });
  EXPECT_EQ(document().settings().against, "slurm:gpu/cuda:1");
  restart();
  EXPECT_GE(named<QComboBox>(window(), "The device that runs the original").findText("slurm:gpu/cuda:1"), 0);
  EXPECT_EQ(named<QComboBox>(window(), "The device that runs the port").findText("slurm:gpu/cuda:1"), -1);
}

} // namespace
} // namespace crosslane::test
