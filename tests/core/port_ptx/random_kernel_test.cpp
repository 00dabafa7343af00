#include "core/base/text.h"
#include "tests/core/port_ptx/porting.h"

#include <fmt/core.h>

#include <random>

namespace crosslane::test {
namespace {

/// `@r` reads and `=r` writes a register of 32 bits; `h`, `l`, `f` and `p` are the other kinds. `#r` may be a constant.
constexpr std::string_view forms[] = {"add.s32 =r, @r, #r",
                                      "sub.s32 =r, #r, @r",
                                      "mul.lo.s32 =r, @r, #r",
                                      "mad.lo.s32 =r, @r, #r, #r",
                                      "neg.s32 =r, @r",
                                      "add.s64 =l, @l, #l",
                                      "sub.s64 =l, #l, @l",
                                      "mul.lo.s64 =l, @l, #l",
                                      "not.b64 =l, @l",
                                      "neg.s64 =l, @l",
                                      "add.s16 =h, @h, #h",
                                      "sub.u16 =h, #h, @h",
                                      "mul.lo.u16 =h, @h, #h",
                                      "not.b16 =h, @h",
                                      "neg.s16 =h, @h",
                                      "mul.wide.s32 =l, @r, #r",
                                      "mul.wide.u32 =l, @r, #r",
                                      "mad.wide.s32 =l, @r, #r, #l",
                                      "mad.wide.u16 =r, @h, #h, #r",
                                      "mul.wide.s16 =r, @h, #h",
                                      "and.b32 =r, @r, #r",
                                      "or.b32 =r, #r, #r",
                                      "xor.b32 =r, @r, #r",
                                      "and.b64 =l, @l, #l",
                                      "xor.b64 =l, #l, #l",
                                      "or.b16 =h, @h, #h",
                                      "shl.b32 =r, #r, 7",
                                      "shr.s32 =r, #r, 9",
                                      "shr.u32 =r, #r, 31",
                                      "shl.b64 =l, #l, 35",
                                      "shr.s64 =l, #l, 3",
                                      "shr.u64 =l, @l, 40",
                                      "shl.b16 =h, @h, 15",
                                      "shr.s16 =h, @h, 3",
                                      "shr.u16 =h, @h, 3",
                                      "shl.b32 =r, @r, #r",
                                      "shr.s64 =l, @l, 64",
                                      "div.s32 =r, #r, 7",
                                      "rem.s32 =r, @r, 10",
                                      "div.u64 =l, @l, 1000",
                                      "rem.s16 =h, @h, 3",
                                      "min.s32 =r, @r, #r",
                                      "max.u64 =l, @l, #l",
                                      "cvt.s64.s32 =l, @r",
                                      "cvt.u64.u32 =l, @r",
                                      "cvt.u64.s16 =l, @h",
                                      "cvt.u32.u64 =r, @l",
                                      "cvt.s32.s8 =r, @r",
                                      "cvt.u32.u16 =r, @h",
                                      "cvt.u16.u32 =h, @r",
                                      "cvt.s16.s8 =h, @h",
                                      "cvt.s64.s32 =l, @l",
                                      "cvt.s8.s32 =r, @r",
                                      "cvt.u16.s64 =r, @l",
                                      "cvt.rn.f32.s32 =f, @r",
                                      "cvt.rn.f32.u64 =f, @l",
                                      "cvt.rn.f32.s16 =f, @h",
                                      "cvt.rzi.s32.f32 =r, @f",
                                      "add.rn.f32 =f, @f, @f",
                                      "neg.f32 =f, @f",
                                      "mov.b32 =r, @f",
                                      "selp.f32 =f, @f, 0fBF800000, @p",
                                      "setp.ltu.f32 =p, @f, @f",
                                      "setp.ge.f32 =p, @f, 0f00000000",
                                      "setp.lt.s32 =p, @r, #r",
                                      "setp.hs.u32 =p, @r, #r",
                                      "setp.ne.s64 =p, @l, #l",
                                      "setp.gt.s16 =p, @h, #h",
                                      "setp.eq.b16 =p, @h, #h",
                                      "setp.le.u64 =p, @l, #l",
                                      "setp.gt.and.s32 =p, @r, #r, !@p",
                                      "setp.lt.xor.u32 %p0|%p1, @r, #r, @p",
                                      "and.pred =p, @p, @p",
                                      "or.pred =p, @p, @p",
                                      "xor.pred =p, @p, @p",
                                      "not.pred =p, @p",
                                      "selp.b32 =r, #r, #r, @p",
                                      "selp.s64 =l, #l, #l, @p",
                                      "selp.u16 =h, #h, #h, @p",
                                      "mov.b32 =r, #r",
                                      "mov.b64 =l, #l",
                                      "mov.b64 =l, {@r, @r}",
                                      "mov.b64 {%r0, %r1}, @l",
                                      "mov.b32 {%h0, %h1}, @r",
                                      "mov.b32 =r, {@h, @h}",
                                      "add.cc.u32 %r2, @r, #r; addc.u32 =r, @r, #r",
                                      "st.global.u32 [%out+80], @r",
                                      "st.global.u16 [%out+82], @r",
                                      "st.global.u64 [%out+80], @l",
                                      "st.global.f32 [%out+84], @f",
                                      "ld.global.u32 =r, [%out+80]",
                                      "ld.global.s16 =r, [%out+84]",
                                      "ld.global.s8 =h, [%out+83]",
                                      "ld.global.s32 =l, [%out+84]",
                                      "ld.global.v2.u32 {%r3, %r0}, [%out+80]",
                                      "st.global.v2.b32 [%out+80], {@r, @r}",
                                      "atom.global.add.u32 =r, [%out+84], @r",
                                      "st.shared.u32 [%own+4], @r",
                                      "st.shared.f32 [%own], @f",
                                      "ld.shared.u64 =l, [%own]",
                                      "ld.shared.u16 =h, [%own+2]",
                                      "and.b32 %i, @r, 1; mad.wide.u32 %a, %i, 4, %out; ld.global.u32 =r, [%a+80]",
                                      "and.b32 %i, @r, 3; mad.lo.s32 %i, %i, 2, %own; st.shared.u16 [%i], @h"};

constexpr std::string_view prologue = R"((.param .u64 out, .param .u32 seed) {
.reg .b32 %r<200>, %i, %fuel, %own; .reg .b64 %l<200>, %a, %out; .reg .b16 %h<200>; .reg .f32 %f<200>; .reg .pred %p<200>, %go;
.shared .align 8 .b8 tile[512];
ld.param.u64 %out, [out]; ld.param.u32 %r0, [seed]; mov.u32 %i, %tid.x; mad.wide.u32 %out, %i, 96, %out;
mov.u32 %own, tile; mad.lo.s32 %own, %i, 8, %own; st.shared.u64 [%own], 0; mov.u32 %fuel, 12;
mul.lo.s32 %r0, %r0, %i; mul.lo.s32 %r1, %r0, %r0; sub.s32 %r2, %i, 32; brev.b32 %r3, %r0;
mul.wide.s32 %l0, %r0, %r1; cvt.s64.s32 %l1, %r2; mul.wide.u32 %l2, %r3, %r1; mov.b64 %l3, 1;
mov.b32 {%h0, %h1}, %r1; mov.b32 {%h2, %h3}, %r2;
cvt.rn.f32.s32 %f0, %r0; cvt.rn.f32.s32 %f1, %r2; mov.f32 %f2, 0f3F000000; mov.f32 %f3, 0f80000000;
setp.lt.s32 %p0, %r0, 0; setp.lt.s32 %p1, %r1, 0; setp.lt.s32 %p2, %r2, 0; setp.lt.s32 %p3, %r3, 0;
)";

constexpr std::string_view epilogue = R"(st.global.v4.u32 [%out], {%r0, %r1, %r2, %r3};
st.global.v2.u64 [%out+16], {%l0, %l1}; st.global.v2.u64 [%out+32], {%l2, %l3};
st.global.v4.u16 [%out+48], {%h0, %h1, %h2, %h3}; st.global.v4.f32 [%out+64], {%f0, %f1, %f2, %f3};
@%p0 st.global.u8 [%out+56], 1; @%p1 st.global.u8 [%out+57], 1; @!%p2 st.global.u8 [%out+58], 1;
st.global.u32 [%out+60], %fuel;
ret;
}
)";

/// Kernels of random arithmetic on a random graph of branches, which may have loops with several ways in.
class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string kernel(const std::string& name) {
    std::string text = fmt::format(".visible .entry {}{}", name, prologue);
    nextTemporary_ = lasting;
    const unsigned blocks = 2 + below(9);
    for (unsigned block = 0; block < blocks; ++block) {
      text += fmt::format("B{}:\n", block);
      temporaries_.clear();
      for (unsigned count = below(10); count > 0; --count) text += instruction();
      text += branch(block, blocks);
    }
    return fmt::format("{}B{}:\n{}", text, blocks, epilogue);
  }

private:
  /// How many registers of each kind live through the kernel.
  static constexpr unsigned lasting = 4;

  unsigned below(std::size_t limit) { return random_() % limit; }

  std::string read(char kind) {
    std::vector<std::string>& fresh = temporaries_[kind];
    if (fresh.empty() || below(5) == 0) return fmt::format("%{}{}", kind, below(lasting));
    std::string name = fresh.back();
    if (below(4) > 0) fresh.pop_back();
    return name;
  }

  std::string constant(char kind) {
    constexpr long long edges[] = {0,
                                   1,
                                   -1,
                                   4,
                                   -64,
                                   255,
                                   32767,
                                   -32768,
                                   65535,
                                   0x7fffffff,
                                   -0x80000000LL,
                                   0xffffffff,
                                   0x123456789abcLL,
                                   INT64_MIN + 1};
    return std::to_string(edges[below(kind == 'h' ? 9 : kind == 'r' ? 12 : 14)]);
  }

  std::string instruction() {
    const std::string_view form = forms[below(std::size(forms))];
    const bool isGuarded = below(8) == 0 && !contains(form, ";");
    std::string text = isGuarded ? fmt::format("@{}{} ", below(2) == 0 ? "!" : "", read('p')) : "";
    std::pair<char, std::string> written;
    for (std::size_t at = 0; at < form.size(); ++at) {
      const char mark = form[at];
      if (mark == '@' || (mark == '#' && below(3) > 0)) {
        text += read(form[++at]);
      } else if (mark == '#') {
        text += constant(form[++at]);
      } else if (mark == '=') {
        const bool isTemporary = !isGuarded && below(2) == 0;
        const std::string name = fmt::format("%{}{}", form[++at], isTemporary ? nextTemporary_++ : below(lasting));
        if (isTemporary) written = {form[at], name};
        text += name;
      } else {
        text += mark;
      }
    }
    if (!written.second.empty()) temporaries_[written.first].push_back(written.second);
    return text + ";\n";
  }

  std::string branch(unsigned block, unsigned blocks) {
    const unsigned later = block + 1 + below(blocks - block);
    switch (below(8)) {
    case 0: return "";
    case 1: return fmt::format("@{} bra B{};\nbra B{};\n", read('p'), block + 1, later);
    case 2: return fmt::format("setp.eq.s32 %go, %fuel, 11;\nand.pred %go, %go, {};\n@%go ret;\n", read('p'));
    case 3:
    case 4:
      return fmt::format("sub.s32 %fuel, %fuel, 1;\nsetp.gt.and.s32 %go, %fuel, 0, {};\n@%go bra B{};\n", read('p'),
                         block - below(std::min(block, 3U) + 1));
    default: return fmt::format("@{}{} bra B{};\n", below(2) == 0 ? "!" : "", read('p'), later);
    }
  }

  std::mt19937 random_;
  std::map<char, std::vector<std::string>> temporaries_;
  unsigned nextTemporary_ = lasting;
};

// --gtest_random_seed=N gives other kernels.
TEST(RandomKernels, AgreeWithTheirPorts) {
  Generator generator(GTEST_FLAG_GET(random_seed));
  std::string ptx = ".version 8.0\n.target sm_80\n.address_size 64\n";
  std::vector<std::string> names;
  while (names.size() < 60) ptx += generator.kernel(names.emplace_back(fmt::format("random{}", names.size())));
  const ScratchFolder folder;
  const Path file = folder.write("random.ptx", ptx);
  for (const char* device : {"sim:gfx942", "sim:gfx1100"})
    expectAgreement(file, device, {"--launch", writeLaunches(folder, names, 24), "--exact"});
  if (HasFailure()) writeFile(Path(testing::TempDir()) / "crosslane-random.ptx", ptx);
}

} // namespace
} // namespace crosslane::test
