#pragma once

#include "app/window/main_window.h"
#include "tests/support/command_line.h"

#include <QApplication>
#include <QSettings>

namespace crosslane::test {

/// Runs the real window off screen, with settings of its own, and works it by keys and clicks.
class WindowDriver {
public:
  /// Settings and unsaved work go to `home`, or else into a hidden part of `folder`.
  explicit WindowDriver(const Path& home = {});
  ~WindowDriver();

  /// Only these listings are left open, since each costs a compile. A window that was open is dropped unasked.
  void start(const Path& path, std::initializer_list<View> listings = {}, QSize size = {1920, 1080});
  /// With the panes and the size that the settings hold.
  void launch(const Path& path);
  /// Quits as a user would, and starts again with no arguments.
  void restart();

  /// Runs the event loop until the condition holds, or for a long time. Returns whether it holds.
  static bool waitFor(const std::function<bool()>& condition);
  /// Until the port and the open listings are those of the present text.
  bool settle() const;

  ui::MainWindow& window() const { return running_->window; }
  const QSettings& settings() const { return settings_; }
  Workspace& workspace() const { return running_->workspace; }
  OpenDocument& document() const { return *workspace().current(); }
  ui::SourceEditor& editor(Side side) const { return window().tabs().page()->view(side)->editor(); }
  std::string text(Side side) const { return std::string(editor(side).bytes()); }
  ui::ListingView& listing(View view) const { return window().docks().listing(view).text(); }

  /// Such as `Ctrl+S`; it goes where the keyboard's would.
  static void press(const QString& keys);
  static void type(const QString& text);
  /// The first line that holds the text, or 0.
  static int lineOf(const ui::CodeView& view, std::string_view text);
  static void click(ui::CodeView& view, int line);
  /// Selects the first occurrence, and types over it.
  void retype(Side side, std::string_view old, const QString& replacement) const;
  /// Picks the first entry of the command palette for these words.
  static void command(const QString& words);
  /// Has the next modal dialog's first field filled in, if there is a text, and a button pressed.
  static void answerDialog(const QString& button, const QString& text = {});

  const ScratchFolder folder;

private:
  struct Running {
    Running(QSettings& settings, const Path& dataFolder);

    ui::Appearance appearance;
    Workspace workspace;
    ui::MainWindow window;
  };

  Path home_;
  std::unique_ptr<QApplication> application_;
  QSettings settings_;
  std::unique_ptr<Running> running_;
};

} // namespace crosslane::test
