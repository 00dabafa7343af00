#include "tests/bench/window/running.h"

#include "app/window/learn_tools.h"
#include "core/session/run_session.h"
#include "tests/bench/window/clock.h"

#include <fmt/format.h>

namespace crosslane::test {
namespace {

void printWait(std::string_view what, double start, const std::function<bool()>& isDone) {
  if (!WindowDriver::waitFor(isDone)) throw Error(fmt::format("{} did not finish", what));
  fmt::print("  {:16} {:7.0f} ms\n", what, now() - start);
}

void timeAction(const WindowDriver& driver, const char* name, const std::function<bool()>& isDone) {
  const double start = now();
  driver.window().commands()[name].trigger();
  printWait(name, start, isDone);
}

} // namespace

void timeRuns(WindowDriver& driver, const Path& file, const std::vector<std::string>& arguments) {
  driver.start(file);
  fmt::print("{} {}\n", file.filename().string(), fmt::join(arguments, " "));
  RunSession& session = *RunSession::of(&driver.document());
  session.setChoices({.programArguments = arguments});
  const QObject listener;
  QObject::connect(&session, &RunSession::finished, &listener, [](const std::optional<Failure>& failure) {
    if (failure) fmt::print("  THE NEXT FAILED: {}\n", failure->cause);
  });
  const StallMeter stalls;
  for (const char* name : {"Verify", "Verify", "Run", "Profile"})
    timeAction(driver, name, [&] { return !session.isBusy(); });
  timeAction(driver, "Step Through Kernel", [&] { return driver.window().learn().step->isReady(); });
  stalls.print();
}

void timeProject(WindowDriver& driver, const Path& folder) {
  fmt::print("{} as a project\n", folder.filename().string());
  const double start = now();
  driver.start(folder);
  const ProjectSurvey& survey = driver.workspace().survey();
  const StallMeter stalls;
  printWait("files listed", start, [&] { return !survey.files().empty(); });
  printWait("findings counted", start, [&] {
    return std::ranges::all_of(survey.files(), [&](const Path& file) { return survey.facts(file).isPorted; });
  });
  const double asked = now();
  WindowDriver::command("write all");
  printWait("ports written", asked, [&] { return !survey.hasErrand(); });
  stalls.print();
}

} // namespace crosslane::test
