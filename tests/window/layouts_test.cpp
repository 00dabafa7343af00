#include "tests/window/window_test.h"

#include "app/window/learn_tools.h"

#include <QDockWidget>
#include <QDropEvent>
#include <QMimeData>

#include <clocale>
#include <set>

namespace crosslane::test {
namespace {

TEST_F(Window, OpensAnExampleAtFirstAndThenWhatWasOpen) {
  start({});
  EXPECT_EQ(document().path().filename(), "dot_product.cu");
  EXPECT_THAT(text(Side::Port), HasSubstr("hip_runtime.h"));
  EXPECT_THAT(titlesIn(window().docks().findings), IsEmpty());

  const Path dropped = folder.write("dropped.cuh", "int x;\n");
  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(QString::fromStdString(dropped))});
  QDragEnterEvent enter({}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QDropEvent drop({}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QApplication::sendEvent(&window(), &enter);
  QApplication::sendEvent(&window(), &drop);
  restart();
  EXPECT_EQ(window().tabs().pages().size(), 2U);
  EXPECT_EQ(document().path(), dropped);

  press("Ctrl+W");
  press("Ctrl+W");
  EXPECT_TRUE(window().tabs().welcome().isVisible());
  press("Ctrl+R");
  type("dropped\n");
  EXPECT_EQ(document().path(), dropped);
}

TEST_F(Window, KeepsItsLayoutWithoutBeingClosed) {
  startOn("int x;\n", {}, "x.cuh");
  window().docks().close(*window().docks().kernels);
  ASSERT_TRUE(waitFor([&] { return settings().value("window/panes") == window().saveState(); }));
  launch({});
  EXPECT_FALSE(window().docks().kernels->isVisible());
}

TEST_F(Window, WritesNumbersAsCodeDoesInAGermanLocale) {
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
  QLocale::setDefault(QLocale::German);
  startOn("int x;\n", {}, "x.cuh");
  EXPECT_EQ(std::to_string(1.5), "1.500000");
  EXPECT_EQ(window().locale().toString(1234.5), "1234.5");
  std::setlocale(LC_ALL, "C");
}

TEST_F(Window, BringsBackPanesAndSettings) {
  startOn("int x;\n", {}, "x.cuh");
  const auto paper = [this] { return editor(Side::Source).grab().toImage().pixelColor(200, 100); };
  EXPECT_LT(paper().lightness(), 60);
  command("theme");
  command("porting layout");
  window().addDockWidget(Qt::RightDockWidgetArea, static_cast<QDockWidget*>(window().docks().findings->parentWidget()));
  window().docks().kernels->header()->findChild<QToolButton*>()->click();
  restart();
  EXPECT_GT(paper().lightness(), 240);
  EXPECT_FALSE(window().docks().kernels->isVisible());
  EXPECT_FALSE(window().docks().listing(View::Host).isVisible());
  EXPECT_EQ(window().dockWidgetArea(static_cast<QDockWidget*>(window().docks().findings->parentWidget())),
            Qt::RightDockWidgetArea);
  press("Alt+2");
  EXPECT_TRUE(window().docks().kernels->isVisible());
}

TEST_F(Window, FitsALaptopInEveryLayout) {
  start(folder.write("x.cuh", "int x;\n"), {}, {1366, 700});
  for (const char* layout : {"overview", "porting", "assembly", "profiling"}) {
    command(QString(layout) + " layout");
    EXPECT_EQ(window().size(), QSize(1366, 700)) << layout;
    for (const Side side : {Side::Source, Side::Port}) {
      EXPECT_GE(editor(side).width(), 500) << layout;
      EXPECT_GE(editor(side).rowCount(), 6) << layout;
    }
  }
}

TEST_F(Window, LeavesRoomForTheEditorsWhenItShrinksOrAPaneOpensBeside) {
  startOn("int x;\n", {View::Ptx}, "x.cuh");
  window().resize(1366, 700);
  EXPECT_TRUE(waitFor([&] { return window().height() == 700; }));
  EXPECT_GE(editor(Side::Source).rowCount(), 10);

  press("Ctrl+Shift+G");
  press("Ctrl+Shift+R");
  EXPECT_GE(editor(Side::Source).width(), 450);
  EXPECT_GE(window().learn().resources->height(), 500);
  window().learn().resources->header()->findChild<QToolButton*>()->click();
  window().learn().flow->findChild<QPushButton*>()->setFocus();
  press("Ctrl+Shift+W");
  EXPECT_TRUE(window().docks().project->isVisible());
}

TEST_F(Window, WorksByKeyboardAlone) {
  startOn("int x;\n", {}, "x.cuh");
  std::set<const QWidget*> reached;
  for (int i = 0; i < 5; ++i) {
    press("F6");
    reached.insert(QApplication::focusWidget());
  }
  const ui::Docks& docks = window().docks();
  EXPECT_EQ(reached, (std::set<const QWidget*>{&editor(Side::Source), &editor(Side::Port), docks.project->focusProxy(),
                                               docks.kernels->focusProxy(), docks.findings->focusProxy()}));
  std::set<QKeySequence> taken;
  for (const auto& [menu, action] : window().commands().all())
    for (const QKeySequence& keys : action->shortcuts())
      EXPECT_TRUE(taken.insert(keys).second) << keys.toString().toStdString();
}

} // namespace
} // namespace crosslane::test
