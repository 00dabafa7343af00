#include "core/base/wire.h"
#include "core/run/data/npy.h"
#include "core/session/baseline.h"
#include "core/session/buffer_map.h"
#include "core/session/heat.h"
#include "core/session/launch_draft.h"
#include "core/session/output_log.h"
#include "tests/support/command_line.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace crosslane::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

template <class T> std::string bytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// `scale(float* data, int n)`
Inventory scaleInventory() {
  const Layout pointer{8, {{.type = Scalar::Pointer, .pointee = std::make_shared<Layout>(Layout::of(Scalar::F32))}}};
  return {.kernels = {{.symbol = "scale", .parameters = {{"data", pointer}, {"n", Layout::of(Scalar::I32)}}}}};
}

void setEntry(LaunchDraft& draft, const std::string& name, const std::string& text,
              LaunchDraft::Fill fill = LaunchDraft::Fill::File) {
  for (LaunchDraft::Entry entry : draft.entries(0))
    if (entry.name == name) {
      entry.text = text;
      entry.fill = fill;
      draft.set(0, entry);
    }
}

TEST(Wire, CarriesEveryFieldAndWhatPointersShare) {
  const ScratchFolder folder;
  Inventory sent = scaleInventory();
  sent.kernels.push_back(sent.kernels[0]);
  sent.kernels[1].habits.constants = {0.5, 7};
  sent.essence = std::string("a\0b", 3);
  wire::write(folder.path() / "x", sent);
  const auto got = wire::read<Inventory>(folder.path() / "x");
  EXPECT_EQ(got.essence, sent.essence);
  EXPECT_THAT(got.kernels.at(1).habits.constants, testing::ElementsAre(0.5, 7));
  EXPECT_EQ(got.kernels[0].parameters.at(0).layout.pointee()->fields.at(0).type, Scalar::F32);
  EXPECT_EQ(got.kernels[0].parameters[0].layout.pointee(), got.kernels[1].parameters.at(0).layout.pointee());
  EXPECT_THROW(wire::read<Inventory>(folder.write("cut", readFile(folder.path() / "x").substr(0, 60))), Error);
}

TEST(LaunchDraft, KeepsWhatTheFormDoesNotChange) {
  const ScratchFolder folder;
  writeNumpy(folder.path() / "x.npy", {Scalar::F32, bytesOf<float>({1, 2})});
  const std::string text = R"({"launches": [{"kernel": "scale", "grid": 1, "block": [2, 1],
    "args": [{"buffer": "x.npy", "name": "x", "expect": "x.npy", "rtol": 1e-5}, {"i32": 2}],
    "buffers": [{"buffer": "x.npy", "name": "table", "pointers": [{"at": 0, "pointer": "x"}]}]}]})";
  const Path file = folder.write("k.launch.json", text);
  LaunchDraft draft(file, scaleInventory());
  EXPECT_FALSE(draft.save());
  EXPECT_EQ(readFile(file), text);

  setEntry(draft, "n", "-7");
  EXPECT_TRUE(draft.save());
  auto expected = nlohmann::ordered_json::parse(text);
  expected["launches"][0]["args"][1]["i32"] = -7;
  EXPECT_EQ(nlohmann::ordered_json::parse(readFile(file)), expected);
}

TEST(LaunchDraft, WritesNothingUnlessAllIsRight) {
  const ScratchFolder folder;
  const Path file = folder.path() / "k.launch.json";
  LaunchDraft draft(file, scaleInventory());
  draft.add("scale");
  setEntry(draft, "n", "3000000000");
  EXPECT_THAT([&] { draft.save(); }, ThrowsMessage<Error>(HasSubstr("launch 1, argument 2: 3000000000 is not")));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));

  setEntry(draft, "n", "3");
  setEntry(draft, "data", "3", LaunchDraft::Fill::Ascending);
  const Path taken = folder.write("k.launch.data/scale_data.npy", "the user's");
  draft.save();
  EXPECT_EQ(readFile(taken), "the user's");
  EXPECT_EQ(readNumpy(folder.path() / "k.launch.data/scale_data_2.npy").bytes, bytesOf<float>({0, 1, 2}));

  LaunchDraft late(file, scaleInventory());
  setEntry(late, "n", "4");
  writeFile(file, "{broken");
  EXPECT_THAT([&] { late.save(); }, ThrowsMessage<Error>(HasSubstr("changed on disk")));
  EXPECT_THROW(LaunchDraft(file, scaleInventory()), Error);
  EXPECT_EQ(readFile(file), "{broken");
}

ProfileReport countedOn(const std::string& architecture, std::uint64_t executions) {
  return {.kernels = {{.kernel = "k", .isMeasured = true, .total = {{.executions = executions}}}},
          .device = {.name = "sim:" + architecture, .identity = {"simulator", architecture, true}}};
}

TEST(Baseline, ComparesOnlyTheSameDeviceAndKeepsTheOthers) {
  const ScratchFolder folder;
  const Path file = folder.path() / "k.baseline.json";
  const ProfileReport nvidia = countedOn("sm_90", 10);
  const ProfileReport amd = countedOn("gfx942", 200);
  saveBaseline(file, {&nvidia});
  saveBaseline(file, {&amd});
  const Baseline baseline = readBaseline(file);
  EXPECT_THAT(compareWithBaseline(countedOn("sm_90", 15), baseline), HasSubstr("+50.0%"));
  EXPECT_THAT(compareWithBaseline(countedOn("gfx942", 150), baseline), HasSubstr("-25.0%"));
  EXPECT_THAT(compareWithBaseline(countedOn("gfx1100", 150), baseline), HasSubstr("has none on sim:gfx1100"));
}

TEST(Baseline, LeavesOtherFilesAndVersionsAlone) {
  const ScratchFolder folder;
  const ProfileReport report = countedOn("sm_90", 10);
  for (const auto& [text, cause] : {std::pair{R"({"launches": []})", "not a baseline"},
                                    {R"({"format": "crosslane-baseline", "version": 2})", "version 2"}}) {
    const Path file = folder.write("x.json", text);
    EXPECT_THAT([&] { saveBaseline(file, {&report}); }, ThrowsMessage<Error>(HasSubstr(cause)));
    EXPECT_EQ(readFile(file), text);
  }
}

TEST(Baseline, TheCommandSavesAndComparesOne) {
  const ScratchFolder folder;
  const auto profileWith = [&](const std::string& body, const std::string& option) {
    const Path ptx = folder.write("k.ptx", ".version 7.0\n.target sm_75\n.address_size 64\n"
                                           ".visible .entry k() { .reg .b32 %r; " +
                                               body + " ret; }\n");
    return runCrosslane({"profile", ptx, "--on", "sim:sm_90", option, folder.path() / "base.json"});
  };
  folder.write("k.launch.json", R"({"launches": [{"kernel": "k"}]})");
  EXPECT_THAT(profileWith("", "--baseline").errors, HasSubstr("base.json"));
  EXPECT_TRUE(profileWith("mov.u32 %r, 1;", "--save-baseline").succeeded());
  EXPECT_THAT(profileWith("mov.u32 %r, 1; mov.u32 %r, 2;", "--baseline").output,
              testing::ContainsRegex("whole waves +2 +3 +\\+50.0%"));
}

TEST(Heat, APtxFileGetsItsOwnLines) {
  const SourceFile ptx{"/k.ptx", R"(.version 8.0 .target sm_90 .entry other() { mov.u32 %r, 1; ret; }
.entry k() {
  // mov.u32 %r, 2;
  .reg .b32 %r;
  mov.u32 %r, 1; add.u32 %r, %r, 1;
done: // a comment; with a semicolon
  ret; // the end
})"};
  const std::string both = "mov.u32 %r, 1; add.u32 %r, %r, 1;";
  ProfileReport report{
      .kernels = {
          {.kernel = "k", .instructions = {{both, {}, {{3}}}, {both, {}, {{3}}}, {"ret; // the end", {}, {{2}}}}}}};
  creditPtxLines(report, ptx);
  const std::map<int, Work> lines = workOfLines(report, "k.ptx");
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(lines.at(5).counters.executions, 6U);
  EXPECT_EQ(lines.at(7).counters.executions, 2U);
}

TEST(BufferMap, FindsAndGradesEachDifference) {
  std::vector<float> first(10'000, 1);
  std::vector<float> second = first;
  second[5] = 1 + 0x1p-23F;
  second[4000] = 1.0001F;
  second[9999] = 2;
  first[77] = NAN;
  second[77] = -NAN;
  const Layout layout = Layout::of(Scalar::F32);
  const std::string before = bytesOf(first);
  const std::string after = bytesOf(second);
  const BufferValues values(layout, before, after);
  const BufferMap map = mapBuffer(values);
  EXPECT_EQ(map.differing, 3U);
  ASSERT_EQ(map.valuesPerCell, 4U);
  EXPECT_EQ(map.cells.at(1).worst, Gap::Rounding);
  EXPECT_EQ(map.cells.at(1000).worst, Gap::Small);
  EXPECT_EQ(map.cells.at(2499).worst, Gap::Large);
  EXPECT_EQ(values[5].distance, "1 ULP");
  EXPECT_EQ(nextDifference(values, map, 5, 1), 4000U);
  EXPECT_EQ(nextDifference(values, map, 9999, 1), 5U);
  EXPECT_EQ(nextDifference(values, map, 5, -1), 9999U);
}

TEST(OutputLog, SaysWhatItNoLongerKeeps) {
  OutputLog log;
  log.append(std::string(3 * OutputLog::keptBytes, 'x'));
  log.note("Done");
  std::uint64_t position = 0;
  EXPECT_THAT(log.read(position, OutputLog::keptBytes), testing::StartsWith("\n» 2097152 bytes are left out"));
  EXPECT_EQ(log.read(position, 100), "\n» Done\n");
}

} // namespace
} // namespace crosslane::test
