#include "core/analysis/occupancy.h"
#include "core/base/text.h"
#include "core/explain/lessons.h"
#include "core/port/port.h"
#include "tests/core/step/recording.h"

#include <QRegularExpression>
#include <QUrl>

#include <bit>

// Each test holds one lesson to what its text says, and to what its exercises lead to.
namespace crosslane::test {
namespace {

/// A copy of a lesson, with one edit.
class EditedLesson {
public:
  EditedLesson(const std::string& name, std::string_view from, std::string_view to) {
    unpackLessons(folder_.path());
    std::string text = readFile(lessonFile(name));
    EXPECT_THAT(text, HasSubstr(std::string(from)));
    replaceAll(text, from, to);
    file = folder_.write(name + ".cu", text);
  }

  Path file;

private:
  ScratchFolder folder_;
};

TEST(Lessons, LinkToLinesThatExist) {
  ASSERT_GE(bundledLessons().size(), 8);
  for (const Lesson& lesson : bundledLessons()) {
    const std::string source = readFile(lessonFile(lesson.file.stem()));
    int links = 0;
    for (const auto& link : QRegularExpression(R"(\]\(<line:(.*?)>\)|\]\(line:(.*?)\))")
                                .globalMatch(QString::fromStdString(lesson.markdown))) {
      EXPECT_THAT(source,
                  HasSubstr(QUrl::fromPercentEncoding((link.captured(1) + link.captured(2)).toUtf8()).toStdString()));
      ++links;
    }
    EXPECT_GT(links, 0) << lesson.title;
    EXPECT_THAT(lesson.markdown, HasSubstr("## Try"));
  }
}

TEST(Lessons, Indexing) {
  const Path file = lessonFile("1_indexing");
  EXPECT_EQ(countOf(listingOf(file, "ptx").listing, "twice", "mad.lo.s32"), 1);
  EXPECT_GE(countOf(listingOf(file, "sass").listing, "twice", "S2R"), 1);
  EXPECT_EQ(countOf(listingOf(file, "amdgcn").listing, "twice", "s_mul_i32"), 1);
  for (const Stepper& stepper : record(sessionOf(file), {.block = 3}))
    EXPECT_EQ(firstAccess(stepper, false, false).lanes, 0xff);
}

TEST(Lessons, Multiplies) {
  const Path file = lessonFile("2_multiplies");
  EXPECT_GT(countOf(listingOf(file, "sm_90").listing, "narrow", "IMAD"), 1);
  const Listing amd = listingOf(file, "gfx942").listing;
  EXPECT_EQ(countOf(amd, "narrow", "v_mul_lo_u32"), 1);
  EXPECT_EQ(countOf(amd, "wide", "v_mul_lo_u32"), 2);
  EXPECT_EQ(countOf(amd, "wide", "v_mad_u64_u32"), 1);
  if (!hasMaxwell()) GTEST_SKIP() << "Kepler and Maxwell were not checked: ./dev setup legacy adds them";
  EXPECT_EQ(countOf(listingOf(file, "sm_35").listing, "narrow", "IMUL"), 1);
  const Listing maxwell = listingOf(file, "sm_52").listing;
  EXPECT_EQ(countOf(maxwell, "narrow", "XMAD"), 3);
  EXPECT_EQ(countOf(maxwell, "wide", "XMAD"), 13);
}

TEST(Lessons, Divergence) {
  const Path file = lessonFile("3_divergence");
  const Listing amd = listingOf(file, "amdgcn").listing;
  EXPECT_GE(countOf(amd, "split", "s_and_saveexec_b64"), 1);
  EXPECT_GE(countOf(amd, "split", "s_cbranch_execz"), 1);
  for (const Stepper& stepper : record(sessionOf(file))) {
    std::set<std::uint32_t> masks;
    for (const TracedAccess& access : stepper.trace().accesses) masks.insert(static_cast<std::uint32_t>(access.lanes));
    EXPECT_THAT(masks, ElementsAre(0x55555555, 0xaaaaaaaa));
  }
  const auto [warp, wave] = record(sessionOf(EditedLesson("3_divergence", "i % 2 == 1", "i < 32").file));
  EXPECT_TRUE(std::ranges::all_of(warp.trace().steps, [](const TracedStep& step) { return step.lanes == 0xffffffff; }));
  EXPECT_EQ(std::popcount(firstAccess(wave, false, false).lanes), 32);
}

TEST(Lessons, WarpsAndWaves) {
  const Path file = lessonFile("4_warps_and_waves");
  EXPECT_EQ(countOf(listingOf(file, "ptx").listing, "warpSums", "shfl.sync.bfly"), 5);
  EXPECT_EQ(countOf(listingOf(file, "amdgcn").listing, "warpSums", "ds_bpermute_b32"), 5);
  const auto [warp, wave] = record(sessionOf(file));
  EXPECT_EQ(firstAccess(warp, false, false).lanes, 1);
  EXPECT_EQ(firstAccess(wave, false, false).lanes, 0x100000001);
}

TEST(Lessons, Coalescing) {
  EXPECT_EQ(firstAccess(record(sessionOf(lessonFile("5_coalescing"), "together"))[0], false, true).sectors, 4);
  EXPECT_EQ(describeAccess(firstAccess(record(sessionOf(lessonFile("5_coalescing"), "apart"))[0], false, true)),
            "Loads 4 bytes in 32 lanes: 32 sectors of 32 bytes, where 4 would do.");
}

TEST(Lessons, BankConflicts) {
  for (Stepper& stepper : record(sessionOf(lessonFile("6_bank_conflicts"), "square"))) {
    const TracedAccess& store = firstAccess(stepper, true, false);
    EXPECT_EQ(store.bankConflicts, 31);
    const TracedStep& load = stepper.trace().steps[firstAccess(stepper, true, true).step];
    EXPECT_THAT(stepper.trace().instructions[load.instruction].text, testing::ContainsRegex("ld.shared|ds_read"));
    stepper.goTo(store.step);
    EXPECT_NE(std::bit_cast<float>(stepper.sharedMemory().at(7 * 32)), 7.0F);
    stepper.stepInstruction(forward);
    EXPECT_EQ(std::bit_cast<float>(stepper.sharedMemory().at(7 * 32)), 7.0F);
  }
  for (const Stepper& stepper : record(sessionOf(lessonFile("6_bank_conflicts"), "padded")))
    EXPECT_EQ(firstAccess(stepper, true, false).bankConflicts, 0);
}

TEST(Lessons, Occupancy) {
  for (const std::string view : {"sass", "amdgcn"}) {
    const Listing listing = listingOf(lessonFile("7_occupancy"), view).listing;
    const Resources few = listing.functions[functionNamed(listing, "keep<4>")].resources.value();
    const Resources many = listing.functions[functionNamed(listing, "keep<96>")].resources.value();
    EXPECT_EQ(findOccupancy(listing.architecture, few, {})->percent(), 100);
    EXPECT_LE(findOccupancy(listing.architecture, many, {})->percent(), 50);
    EXPECT_EQ(many.stackBytes, 0);
    EXPECT_GT(analyseKernel(listing, "keep<96>").peak().vector, 96);
    EXPECT_LE(analyseKernel(listing, "keep<96>").peak().vector, many.registers);
  }
  const Listing bounded =
      listingOf(EditedLesson("7_occupancy", "void keep(", "void __launch_bounds__(1024) keep(").file, "sass").listing;
  const Resources spilling = bounded.functions[functionNamed(bounded, "keep<96>")].resources.value();
  EXPECT_LE(spilling.registers, 64);
  EXPECT_GT(spilling.spilledBytes, 0);
}

TEST(Lessons, InlinePtx) {
  const Path file = lessonFile("8_inline_ptx");
  const Workbench workbench;
  EXPECT_THAT(port(loadSource(file), {}).hip.text, testing::AllOf(HasSubstr("ptx::add_cc"), HasSubstr("ptx::addc")));
  const Listing sass = listingOf(file, "sass").listing;
  EXPECT_GE(countOf(sass, "addWide", "IADD3.X"), 1);
  EXPECT_EQ(countOf(listingOf(file, "amdgcn").listing, "addWide", "v_addc_co_u32"), 1);
  EXPECT_EQ(verify(workbench, {.original = loadSource(file), .on = "sim:gfx942", .against = "sim:sm_90"}).verdict,
            Verdict::Agree);
}

} // namespace
} // namespace crosslane::test
