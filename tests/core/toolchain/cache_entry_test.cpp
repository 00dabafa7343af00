#include "core/toolchain/cache_entry.h"

#include "tests/support/command_line.h"

#include <gtest/gtest.h>

#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace crosslane {
namespace {

class Cache : public testing::Test {
protected:
  Cache() { ::setenv("XDG_CACHE_HOME", home.path().c_str(), 1); }

  std::unique_ptr<CacheEntry> obtain(std::string_view key, std::uint64_t limit = maxCacheBytes) {
    // File times advance by the kernel's tick, and an input of the same tick as the build is not trusted.
    std::this_thread::sleep_for(std::chrono::milliseconds(25));
    const auto fill = [&](const Path& folder) {
      ++fills;
      writeFile(folder / "result", readFile(input) + std::string(1000, ' '));
      return std::vector{input, home.path() / "missing.h"};
    };
    return CacheEntry::obtain(key, fill, limit);
  }

  test::ScratchFolder home;
  Path input = home.write("input.h", "a + b");
  int fills = 0;
};

TEST_F(Cache, FillsOnceForEachKey) {
  for (const char* key : {"a", "b", "a", "b"}) EXPECT_TRUE(obtain(key));
  EXPECT_EQ(fills, 2);
}

TEST_F(Cache, NoticesAChangeThatKeepsSizeAndTime) {
  obtain("a");
  const auto time = std::filesystem::last_write_time(input);
  writeFile(input, "a - b");
  std::filesystem::last_write_time(input, time);
  EXPECT_TRUE(readFile(obtain("a")->folder() / "result").starts_with("a - b"));
}

TEST_F(Cache, NoticesAFileThatAppears) {
  obtain("a");
  home.write("missing.h", "");
  obtain("a");
  EXPECT_EQ(fills, 2);
}

TEST_F(Cache, RepairsDamage) {
  const Path folder = obtain("a")->folder();
  for (const char* damaged : {"result", "stamps"}) {
    writeFile(folder / damaged, "");
    EXPECT_TRUE(readFile(obtain("a")->folder() / "result").starts_with("a + b"));
  }
  EXPECT_EQ(fills, 3);
}

TEST_F(Cache, LeavesAnEntryInUseAlone) {
  const auto held = obtain("a");
  writeFile(input, "changed");
  EXPECT_FALSE(obtain("a"));
  obtain("b", 0);
  EXPECT_TRUE(readFile(held->folder() / "result").starts_with("a + b"));
}

TEST_F(Cache, EvictsWhatWasUsedLongestAgo) {
  const Path first = obtain("a")->folder();
  const Path second = obtain("b")->folder();
  obtain("a");
  obtain("c", 3500);
  EXPECT_TRUE(std::filesystem::exists(first));
  EXPECT_FALSE(std::filesystem::exists(second));
}

TEST_F(Cache, GivesTwoProcessesOnlyWholeEntries) {
  const auto seesOnlyWholeEntries = [&] {
    int seen = 0;
    for (int round = 0; round < 300; ++round) {
      const std::string key = std::to_string(round % 3);
      const auto fill = [&](const Path& folder) {
        for (const char* half : {"first", "second"}) writeFile(folder / half, key);
        return std::vector<Path>();
      };
      // No room at all, so each evicts what the other has let go.
      const auto entry = CacheEntry::obtain(key, fill, 0);
      if (entry && readFile(entry->folder() / "first") + readFile(entry->folder() / "second") != key + key)
        return false;
      seen += entry ? 1 : 0;
    }
    return seen > 0;
  };
  const pid_t other = ::fork();
  if (other == 0) ::_exit(seesOnlyWholeEntries() ? 0 : 1);
  EXPECT_TRUE(seesOnlyWholeEntries());
  int status = -1;
  ::waitpid(other, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Cache, IsDoneWithoutWhereItCannotBeWritten) {
  home.write("crosslane", "a file in the way");
  EXPECT_FALSE(obtain("a"));
}

} // namespace
} // namespace crosslane
