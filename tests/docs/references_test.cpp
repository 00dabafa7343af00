#include "tests/support/paths.h"

#include <QRegularExpression>
#include <gtest/gtest.h>

namespace crosslane::test {
namespace {

std::vector<Path> pages() {
  std::vector<Path> all{projectPath("README.md"), projectPath("CHANGELOG.md")};
  for (const auto& entry : std::filesystem::directory_iterator(projectPath("docs")))
    if (entry.path().extension() == ".md") all.push_back(entry.path());
  return all;
}

/// The first group of each match, outside blocks of code.
QStringList capturesIn(const Path& page, const QString& pattern) {
  const QString prose = QString::fromStdString(readFile(page)).remove(QRegularExpression("(?ms)^```.*?^```"));
  QStringList captures;
  for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(prose))
    captures.append(match.captured(1));
  return captures;
}

QStringList anchorsOf(const Path& page) {
  QStringList anchors;
  for (const QString& heading : capturesIn(page, "(?m)^#+ (.*)"))
    anchors.append(heading.toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-'));
  return anchors;
}

TEST(Manual, LinksLeadToFilesAndHeadings) {
  int links = 0;
  for (const Path& page : pages())
    for (const QString& link : capturesIn(page, R"(\]\((?!\w+:)([^)]+)\))")) {
      SCOPED_TRACE(page.string() + " links to " + link.toStdString());
      const QString file = link.section('#', 0, 0), anchor = link.section('#', 1);
      const Path target = file.isEmpty() ? page : page.parent_path() / file.toStdString();
      ASSERT_TRUE(std::filesystem::exists(target));
      EXPECT_TRUE(anchor.isEmpty() || anchorsOf(target).contains(anchor));
      ++links;
    }
  EXPECT_GT(links, 0);
}

TEST(Manual, NamesOnlyPathsThatTheTreeHas) {
  for (const Path& page : pages())
    for (const QString& path :
         capturesIn(page, "`((?:app|core|packaging|plugins|resources|tests|views)/[a-z0-9_./]+)[` ]"))
      EXPECT_TRUE(std::filesystem::exists(projectPath(path.toStdString()))) << page << " names " << path.toStdString();
}

} // namespace
} // namespace crosslane::test
