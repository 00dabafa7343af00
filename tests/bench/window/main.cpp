// Works the real window off screen, and times it. `./dev bench` runs it on copies, since it edits what it is given.
// usage: bench_window typing [FILE...] | running FILE [ARGUMENTS] | project FOLDER... | limits
// HIPIFY may hold a command to compare the port with. It gets a file's name appended, and runs through sh.

#include "tests/bench/window/limits.h"
#include "tests/bench/window/running.h"
#include "tests/bench/window/typing.h"

#include <fmt/core.h>

namespace crosslane::test {
namespace {

void timeTyping(WindowDriver& driver, const std::vector<std::string>& files) {
  const std::string hipify = qgetenv("HIPIFY").toStdString();
  for (const Path given : files) {
    const Path file = given.parent_path() / ("typed_" + given.filename().string());
    writeFile(file, readFile(given) + '\n' + generatedKernels(1));
    timeEdits(driver, file, hipify);
  }
  if (!files.empty()) return;
  for (const int count : {1, 264})
    timeEdits(driver, driver.folder.write(fmt::format("{}/generated.cu", count), generatedKernels(count)), hipify);
}

void timePart(std::string_view part, const std::vector<std::string>& words) {
  WindowDriver driver;
  if (part == "typing")
    timeTyping(driver, words);
  else if (part == "running" && !words.empty())
    timeRuns(driver, words.front(), {words.begin() + 1, words.end()});
  else if (part == "project")
    for (const std::string& folder : words) timeProject(driver, folder);
  else if (part == "limits")
    timeLimits(driver);
  else
    throw Error("there is no such part", "Run `./dev bench --help`.");
}

} // namespace
} // namespace crosslane::test

int main(int argc, char** argv) {
  using namespace crosslane;
  const std::optional<Failure> failure =
      failureOf([&] { test::timePart(argc > 1 ? argv[1] : "", {argv + std::min(argc, 2), argv + argc}); });
  if (failure) fmt::print(stderr, "{}\n{}\n", failure->cause, failure->cure);
  return failure ? 2 : 0;
}
