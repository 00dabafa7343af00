#include "core/base/text.h"
#include "core/port/ptx/file/port_ptx.h"
#include "core/sim/amdgcn/module.h"
#include "core/workbench/workbench.h"
#include "tests/hardware/agreement/record.h"
#include "tests/support/command_line.h"

#include <QRegularExpression>
#include <fmt/core.h>
#include <gtest/gtest.h>

namespace crosslane::test {
namespace {

/// Compiling every form takes minutes, so this takes the last of each pattern and every 24th before it.
/// CROSSLANE_PTX_FORMS=REGEX takes all that match instead.
std::vector<RecordedForm> chosenForms() {
  const char* wanted = std::getenv("CROSSLANE_PTX_FORMS");
  const QRegularExpression filter(wanted ? wanted : "");
  const std::size_t step = wanted ? 1 : 24;
  std::vector<RecordedForm> chosen;
  for (const RecordedPattern& pattern : readRecord())
    for (std::size_t i = (pattern.forms.size() - 1) % step; i < pattern.forms.size(); i += step)
      if (filter.match(QString::fromStdString(pattern.forms[i].text)).hasMatch()) chosen.push_back(pattern.forms[i]);
  return chosen;
}

void checkPorts(std::span<const RecordedForm> forms, const std::string& architecture) {
  std::string text = PtxForm::moduleHeader;
  for (std::size_t i = 0; i < forms.size(); ++i) text += forms[i].kernel(fmt::format("form{}", i));
  const ScratchFolder folder;
  Port port = portPtx({folder.write("forms.ptx", text), text, Language::Ptx});
  const std::vector<std::string_view> lines = split(text, '\n');
  for (const Finding& finding : port.findings)
    ASSERT_NE(finding.severity, Finding::Severity::BlocksBuild) << lines.at(finding.line - 1) << ": " << finding.cause;
  const std::string codeObject = Workbench().deviceCode(
      View::Amdgcn, {.source = port.hip, .companions = port.companions, .architecture = architecture});

  sim::GlobalMemory memory;
  const auto module = sim::loadCodeObject(std::as_bytes(std::span(codeObject)), architecture, memory);
  for (std::size_t i = 0; i < forms.size(); ++i) {
    const RecordedForm& form = forms[i];
    EXPECT_NO_THROW(EXPECT_EQ(form.disagreement(form.run(*module->kernel(fmt::format("form{}", i)), memory), true), "")
                    << form.text)
        << form.text;
  }
}

class Ports : public testing::TestWithParam<const char*> {};

TEST_P(Ports, GiveTheAnswersOfTheGpu) {
  constexpr std::size_t formsInFile = 400;
  const std::vector<RecordedForm> forms = chosenForms();
  for (std::size_t first = 0; first < forms.size(); first += formsInFile)
    checkPorts(std::span(forms).subspan(first, std::min(formsInFile, forms.size() - first)), GetParam());
  EXPECT_FALSE(forms.empty());
}

INSTANTIATE_TEST_SUITE_P(OnAmd, Ports, testing::Values("gfx942", "gfx1100"),
                         [](const auto& test) { return test.param; });

} // namespace
} // namespace crosslane::test
