#include "core/run/report_page.h"

#include "core/base/error.h"
#include "core/port/finding_formats.h"
#include "core/run/plan.h"
#include "core/run/profile/profile_formats.h"
#include "core/run/report_formats.h"
#include "core/source/line_diff.h"

#include <QString>
#include <fmt/core.h>

namespace crosslane {
namespace {

constexpr int contextLines = 3;

constexpr const char* pageStyle = R"(:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .35rem .7rem; border-top: 1px solid #8884; overflow-wrap: anywhere }
th, td:first-child { white-space: nowrap }
td code { display: block; width: max-content; max-width: 22rem }
pre { font-size: 13px; overflow-x: auto; padding: .7rem; background: #8881 }
pre > * { display: block; text-decoration: none }
.method { white-space: pre-line }
ins, .agree { background: #2a42 }
del, .differ { background: #e332 }
.not { background: #eb03 })";

std::string escaped(std::string_view text) {
  return QString::fromUtf8(QByteArrayView(text)).toHtmlEscaped().toStdString();
}

std::string verdictRows(const VerifyReport& report) {
  std::string html;
  for (const KernelVerdict& kernel : report.kernels) {
    std::string details = escaped(kernel.detail);
    for (const std::string& store : describeStores(kernel)) details += "<br>" + escaped(store);
    if (const std::string runs = describeRuns(kernel); !runs.empty()) details += "<br>" + escaped(runs);
    for (const std::string& caveat : kernel.caveats) details += "<br><b>but</b> " + escaped(caveat);
    html += fmt::format("<tr><td class=\"{0}\">{0}<td><code>{1}</code><td>{2}\n", verdictName(kernel.verdict),
                        escaped(kernel.kernel), details);
  }
  return html;
}

std::string diffAsHtml(std::string_view original, std::string_view port) {
  const std::vector<std::string_view> before = splitLines(original);
  const std::vector<std::string_view> after = splitLines(port);
  std::string html;
  const auto add = [&](const char* tag, char sign, const std::vector<std::string_view>& lines, int first, int end) {
    for (int line = first; line < std::min<int>(end, std::ssize(lines)); ++line)
      html += fmt::format("<{0}>{1:5} {2} {3}</{0}>", tag, line + 1, sign,
                          escaped(lines[line].substr(0, lines[line].find_first_of("\r\n"))));
  };
  int shown = 0;
  for (const LineHunk& hunk : diffLines(original, port)) {
    const int resume = shown == 0 ? 0 : std::min(shown + contextLines, hunk.before.first);
    add("span", ' ', before, shown, resume);
    if (hunk.before.first - contextLines > resume) html += "<span>  ...</span>";
    add("span", ' ', before, std::max(resume, hunk.before.first - contextLines), hunk.before.first);
    add("del", '-', before, hunk.before.first, hunk.before.end());
    add("ins", '+', after, hunk.after.first, hunk.after.end());
    shown = hunk.before.end();
  }
  add("span", ' ', before, shown, shown + contextLines);
  return html;
}

} // namespace

ReportPage gatherReportPage(const Workbench& workbench, const VerifyRequest& request, VerifyReport verification,
                            std::stop_token stop) {
  ReportPage page{.original = request.original, .verification = std::move(verification)};
  const std::vector<CompileRequest> units =
      unitsOf({.source = request.original, .flags = request.portOptions.flags}, request.restOfOriginal);
  std::vector<SourceFile> given = request.restOfPort.files;
  if (request.port) given.push_back(*request.port);
  auto unit = units.begin();
  for (Port& automatic : automaticPorts(units, request.portOptions, stop)) {
    std::ranges::move(automatic.findings, std::back_inserter(page.findings));
    const auto own = std::ranges::find_if(given, [&](const SourceFile& file) {
      return units.size() == 1 || file.path.stem() == unit->source.path.stem();
    });
    const SourceFile& ported = own != given.end() ? *own : automatic.hip;
    if (unit == units.begin())
      page.port = ported;
    else
      page.otherFiles.emplace_back(unit->source, ported);
    ++unit;
  }
  if (page.verification.verdict != Verdict::Agree) return page;
  ProfileRequest wanted{.source = request.original,
                        .companions = request.portCompanions,
                        .portOptions = request.portOptions,
                        .on = request.on.empty() ? fmt::format("sim:{}", defaultHipArchitecture) : request.on,
                        .launchFile = request.launchFile,
                        .kernel = request.kernel,
                        .programArguments = request.programArguments,
                        .kernelsOnly = request.kernelsOnly,
                        .progress = request.progress,
                        .port = request.port,
                        .restOfSource = request.restOfOriginal,
                        .restOfPort = request.restOfPort};
  try {
    page.profile = profile(workbench, wanted, stop);
  } catch (const Error& error) {
    // The verdicts are worth a page without it.
    page.profile = ProfileReport{fmt::format("There is none: {}", error.what())};
  }
  return page;
}

std::string formatAsHtml(const ReportPage& page) {
  std::string findings;
  for (const Finding& finding : page.findings) findings += findingAsText(finding) + '\n';
  std::string changes = diffAsHtml(page.original.text, page.port.text);
  for (const auto& [original, port] : page.otherFiles)
    changes += fmt::format("</pre>\n<h3>{}</h3>\n<pre>{}", escaped(original.path.filename().string()),
                           diffAsHtml(original.text, port.text));
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>{0}: {1}</title>
<style>{2}</style>
<h1>{0}</h1>
<p><b>{1}</b>
<p class="method">{3}
<h2>Verdicts</h2>
<table><tr><th>Verdict<th>Kernel<th>Details
{4}</table>
<h2>Findings</h2>
<pre>{5}</pre>
<h2>Changes</h2>
<pre>{6}</pre>
{7}</html>
)",
                     escaped(page.original.path.filename().string()), escaped(page.verification.summary), pageStyle,
                     escaped(page.verification.method), verdictRows(page.verification),
                     findings.empty() ? "None." : escaped(findings), changes,
                     page.profile
                         ? fmt::format("<h2>Profile</h2>\n<pre>{}</pre>\n", escaped(formatAsText(*page.profile, false)))
                         : "");
}

} // namespace crosslane
