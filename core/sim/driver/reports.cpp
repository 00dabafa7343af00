#include "core/sim/driver/reports.h"

#include "core/sim/driver/abi.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace crosslane::sim {
namespace {

void report(const char* verdict, const Error& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "crosslane: %s\n%s%s", error.what(), error.cure().c_str(), error.cure().empty() ? "" : "\n");
  const std::string_view cause = error.what();
  if (const char* file = std::getenv(abi::simulatorReportsVariable))
    std::ofstream(file, std::ios::app) << verdict << ' ' << cause.substr(0, cause.find('\n')) << '\n';
}

/// Exit handlers would call back into a device that is in the middle of a call.
[[noreturn]] void stop(int status) {
  std::fflush(nullptr);
  std::_Exit(status);
}

} // namespace

bool keepsJournal() { return std::getenv(abi::simulatorJournalVariable) != nullptr; }

void addToJournal(const std::string& line) {
  if (!keepsJournal()) return;
  // A program may copy in its destructors.
  static std::ofstream& journal = *new std::ofstream(std::getenv(abi::simulatorJournalVariable), std::ios::app);
  journal << line << '\n' << std::flush;
}

void reportDefect(const Error& defect) { report(abi::defectReport, defect); }

void stopForDefect(const Error& defect) {
  reportDefect(defect);
  stop(1);
}

void stopAsUnsupported(const Error& gap) {
  report(abi::unsupportedReport, gap);
  stop(2);
}

} // namespace crosslane::sim
