#include "core/run/data/npy.h"
#include "tests/views/run/run_test.h"
#include "views/run/heat_gutter.h"

namespace crosslane::test {
namespace {

constexpr std::string_view loopingKernel = R"(__global__ void grow(float* data, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = data[i];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round)
    value = value * value + 0.25f;
  data[i] = value;
}
)";

TEST_F(Runs, AProfileShowsInTablesAndGuttersAndBesideItsBaseline) {
  writeNumpy(folder.path() / "x.npy", {Scalar::F32, std::string(1024, '\0')});
  const auto launchRounds = [&](const std::string& rounds) {
    folder.write("k.launch.json", R"({"launches": [{"kernel": "grow", "grid": 2, "block": 128,
                                      "args": [{"buffer": "x.npy"}, {"i32": )" +
                                      rounds + "}]}]}");
  };
  launchRounds("10");
  startOnLaptop(loopingKernel);
  press("Ctrl+Shift+F5");
  ASSERT_TRUE(finishes());
  settle();
  ui::ProfilePane& pane = *tools().profile;
  ASSERT_TRUE(pane.isVisible());
  EXPECT_EQ(badgeOf(pane), "counts, not times") << wordsIn(&pane);
  // 256 threads do 10 multiply-adds each.
  EXPECT_EQ(rowWith(*pane.figures, "FLOPs"), "FLOPs|5,120|5,120|same");
  EXPECT_EQ(rowWith(*pane.figures, "Time, median"), "");

  const auto heatAt = [](ui::CodeView& view, std::string_view code) {
    waitFor([&] { return ui::HeatGutter::of(view).countAt(lineOf(view, code)).has_value(); });
    return ui::HeatGutter::of(view).countAt(lineOf(view, code));
  };
  // 8 warps, or 4 waves.
  EXPECT_EQ(heatAt(editor(Side::Source), "0.25f"), 80U);
  EXPECT_EQ(heatAt(listing(View::Amdgcn), "v_fma"), 40U);
  keepPictures("figures");
  window().docks().reveal(window().docks().listing(View::Ptx));
  EXPECT_EQ(heatAt(listing(View::Ptx), "fma.rn"), 80U);
  window().docks().reveal(window().docks().listing(View::Sass));
  EXPECT_EQ(heatAt(listing(View::Sass), "FFMA"), 80U) << "SASS has the heat of its source line";
  keepPictures("sass");

  push(*pane.header(), "Lines");
  auto& measure = named<QComboBox>(pane, "What the heat gutters and the lines show");
  keepPictures("lines");
  QTest::keyClick(&measure, Qt::Key_End);
  EXPECT_EQ(heatAt(editor(Side::Port), "0.25f"), 5120U);
  QTest::keyClick(pane.lines[0], Qt::Key_Home);
  EXPECT_TRUE(document().cursor.isSelected(Side::Source, 6));
  push(*pane.header(), "Roofline");
  EXPECT_THAT(wordsIn(&pane), testing::AllOf(HasSubstr("Original: 2.5 FLOPs per byte"), Not(HasSubstr("TFLOP/s"))));
  keepPictures("roofline");
  push(*pane.header(), "Timeline");
  EXPECT_THAT(wordsIn(&pane), HasSubstr("keeps no clock"));

  actOnFile("Save Baseline", folder.path() / "k.baseline.json");
  launchRounds("15");
  press("Ctrl+Shift+F5");
  ASSERT_TRUE(finishes());
  push(*pane.header(), "Figures");
  EXPECT_EQ(rowWith(*pane.figures, "FLOPs"), "FLOPs|7,680|5,120|+50.0%|7,680|5,120|+50.0%");
  keepPictures("baseline");

  retype(Side::Source, "0.25f", "0.5f");
  settle();
  EXPECT_EQ(badgeOf(pane), "stale");
  EXPECT_EQ(ui::HeatGutter::of(editor(Side::Source)).countAt(6), std::nullopt);
}

TEST_F(Runs, APtxFileIsProfiledAndSteppedByItsOwnLines) {
  startOn(R"(.version 7.0
.target sm_75
.address_size 64
// A comment; with a semicolon
.visible .entry _Z3onePj(.param .u64 out) {
  .reg .b64 %p;
  ld.param.u64 %p, [out];
done: // another
  st.global.u32 [%p], 1;
  ret;
}
)",
          {View::Host}, "k.ptx");
  EXPECT_THAT(document().kernelNames(), ElementsAre("one"));
  press("Ctrl+Shift+F5");
  ASSERT_TRUE(finishes());
  EXPECT_EQ(ui::HeatGutter::of(editor(Side::Source)).countAt(9), 1U) << output();
  press("Ctrl+F10");
  ASSERT_TRUE(waitFor([&] { return window().learn().step->isReady(); })) << wordsIn(window().learn().step);
  press("F10");
  EXPECT_TRUE(document().cursor.isSelected(Side::Source, 9));
}

// Only a real GPU gives times, so these are made up.
TEST_F(Runs, TimesArePlotted) {
  startOnLaptop(loopingKernel);
  ProfileReport report{.kernels = {{.kernel = "grow",
                                    .total = {{.executions = 1, .bytesRead = 1'000'000}, 2'000'000},
                                    .timing = Timing{0.004, 0.004, 0.004, 21}}},
                       .timeline = {{"copy to device", 0, 2}, {"grow", 2, 1}, {"grow", 4, 5}, {"copy to host", 9, 1}},
                       .device = {.name = "cuda:0", .identity = {"NVIDIA H200", "sm_90"}}};
  const std::vector<ui::SideProfile> sides{{Side::Source, "Original", std::make_shared<ProfileReport>(report), 0}};
  QWidget page(&window(), Qt::Window);
  auto* roofline = new ui::RooflinePlot(window().appearance());
  auto* timeline = new ui::TimelinePlot(window().appearance());
  ui::fillWith(page, {roofline, timeline}, roofline)->setStretch(1, 1);
  page.resize(680, 460);
  page.show();
  roofline->setSides(sides);
  timeline->setSides(sides);
  keepPictures("times", &page);
  EXPECT_EQ(roofline->caption(), "Original: 2 FLOPs per byte at 0.5 TFLOP/s, under the memory roof.");

  const auto spansAt = [&](int x) {
    QStringList spans;
    for (int y = 0; y < timeline->height(); ++y) spans.append(timeline->describeAt({x, y}));
    spans.removeDuplicates();
    return spans.join("");
  };
  EXPECT_EQ(spansAt(225), "copy to device: 2 ms, from 0 ms");
  QTest::keyClick(timeline, Qt::Key_Plus);
  EXPECT_EQ(spansAt(225), "grow: 1 ms, from 2 ms");
}

} // namespace
} // namespace crosslane::test
