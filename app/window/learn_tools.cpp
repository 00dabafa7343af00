#include "app/window/learn_tools.h"

#include "app/window/menus.h"
#include "app/window/run_tools.h"
#include "core/base/error.h"
#include "views/learn/view_export.h"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QFileDialog>
#include <QStatusBar>

namespace crosslane::ui {
namespace {

constexpr const char* learnMenu = "&Learn";

std::array<ListingPane*, 4> listingPanes(const Docks& docks) {
  std::array<ListingPane*, 4> panes{};
  std::ranges::transform(allViews, panes.begin(), [&](View view) { return &docks.listing(view); });
  return panes;
}

} // namespace

LearnTools::LearnTools(MainWindow& window)
    : QObject(&window), opened(new SavedListingPane(window.appearance(), window.workspace())),
      shelf(new ListingShelf(window.workspace(), listingPanes(window.docks()), *opened)),
      flow(new FlowPane(window.appearance(), *shelf)), resources(new ResourcesPane(window.appearance(), *shelf)),
      compare(new ComparePane(window.appearance(), window.workspace(), *shelf)),
      step(new StepPane(window.appearance(), window.workspace())), lessons(new LessonPane(window.appearance())),
      window_(window) {
  for (Pane* pane : std::initializer_list<Pane*>{opened, flow, resources, compare, step, lessons})
    window.docks().add(*pane, window.appearance());
  connect(shelf, &ListingShelf::paneWanted, this, [this](Pane& pane) { window_.docks().reveal(pane); });
  connect(step, &StepPane::fileWanted, this, [this](const Path& file) { window_.opener().open(file); });
  connectLessons();
  addListingActions();
  addStepActions();
  addSlideActions();
}

void LearnTools::openListing(const Path& path) {
  window_.docks().spreadBelow(*opened);
  opened->open(path);
}

void LearnTools::connectLessons() {
  const auto showLessons = [this] {
    window_.docks().placeBeside(*lessons);
    Q_EMIT lessons->exampleWanted();
  };
  window_.commands().add(learnMenu, {{"&Lessons", "Ctrl+Shift+L", showLessons}});
  connect(lessons, &LessonPane::exampleWanted, this, [this] {
    const Path folder = window_.workspace().examplesFolder().parent_path() / "lessons";
    if (window_.commands().guard([&] { unpackLessons(folder); }))
      window_.opener().open(folder / lessons->lesson().file);
  });
  connect(lessons, &LessonPane::lineWanted, this, [this](const QString& text) {
    if (window_.tabs().page() == nullptr) return;
    CodeView& editor = window_.tabs().page()->view(Side::Source)->editor();
    if (const std::size_t at = editor.bytes().find(text.toStdString()); at != std::string_view::npos)
      editor.goTo(editor.lineAt(at));
  });
  connect(lessons, &LessonPane::paneWanted, this, &LearnTools::showForLesson);
}

void LearnTools::showForLesson(const QStringList& words) {
  if (words[0] == "compare") compare->compare(words.value(1), words.value(2));
  if (words[0] == "matrix") compare->count(words.value(1), words.value(2));
  const QMap<QString, QString> actions{{"compare", "Compare Listings"}, {"matrix", "Compare Listings"},
                                       {"flow", "Control Flow"},        {"resources", "Resources and Occupancy"},
                                       {"step", "Step Through Kernel"}, {"verify", "Verify"}};
  window_.commands()[actions[words[0]]].trigger();
}

void LearnTools::addListingActions() {
  Docks& docks = window_.docks();
  const auto toggle = [this](bool& isOn, void (ListingGuide::*show)(bool)) {
    return [this, &isOn, show] {
      isOn = !isOn;
      for (int slot = 0; slot <= ListingShelf::openedSlot; ++slot) (shelf->guide(slot).*show)(isOn);
    };
  };
  const auto chooseFile = [this] {
    const QString file = QFileDialog::getOpenFileName(&window_, "Open a Listing, a Cubin or a Code Object");
    if (!file.isEmpty()) openListing(file.toStdString());
  };
  const auto paste = [this, &docks] {
    docks.spreadBelow(*opened);
    opened->paste(QApplication::clipboard()->text());
  };
  window_.commands().add(
      learnMenu, {{"Control &Flow", "Ctrl+Shift+G", [this, &docks] { docks.placeBeside(*flow); }},
                  {"&Resources and Occupancy", "Ctrl+Shift+R", [this, &docks] { docks.placeBeside(*resources); }},
                  {"&Compare Listings", "Ctrl+Shift+C", [this, &docks] { docks.spreadBelow(*compare); }},
                  {"Show or Hide Live Registers", "", toggle(showsLiveRegisters_, &ListingGuide::showLiveRegisters)},
                  {"Show or Hide Encodings", "", toggle(showsEncodings_, &ListingGuide::showEncodings)},
                  {"&Open Listing…", "", chooseFile},
                  {"&Paste as Listing", "", paste}});
}

void LearnTools::startStepping(std::optional<Difference> difference) {
  window_.docks().spreadBelow(*step);
  step->start(std::move(difference));
}

const Difference* LearnTools::firstDifference() const {
  const OpenDocument* document = window_.workspace().current();
  if (document == nullptr || document->verification().report().status != LiveStatus::Current) return nullptr;
  const Difference* first = nullptr;
  for (const KernelVerdict& kernel : document->verification().report().value->kernels)
    if (kernel.difference && (first == nullptr || kernel.kernel == document->kernel())) first = &*kernel.difference;
  return first;
}

void LearnTools::addStepActions() {
  using enum Stepper::Direction;
  Actions& actions = window_.commands();
  const auto moving = [this](const QString& name, const QString& keys, StepPane::Move how,
                             Stepper::Direction direction) {
    return Actions::Spec{name, keys, [this, how, direction] { step->move(how, direction); }};
  };
  const auto toggleBreakpoint = [this] {
    if (window_.tabs().page() == nullptr || step->isAncestorOf(QApplication::focusWidget()))
      return step->toggleBreakpoint();
    const SideView& view = window_.tabs().page()->activeView();
    step->toggleBreakpoint(view.side(), view.editor().caretLine());
  };
  actions.add(learnMenu,
              {{"&Step Through Kernel", "Ctrl+F10", [this] { startStepping({}); }, withDocument(window_, canVerify)},
               {"Step to the &Difference", "Ctrl+Shift+F10", [this] { startStepping(*firstDifference()); },
                [this] { return firstDifference() != nullptr; }},
               moving("Next Instruction", "F11", &Stepper::stepInstruction, Forward),
               moving("Previous Instruction", "Shift+F11", &Stepper::stepInstruction, Back),
               moving("Next Source Line", "F10", &Stepper::stepLine, Forward),
               moving("Previous Source Line", "Shift+F10", &Stepper::stepLine, Back),
               moving("Run to Breakpoint", "F4", &Stepper::run, Forward),
               moving("Run Back to Breakpoint", "Shift+F4", &Stepper::run, Back),
               {"Toggle &Breakpoint", "Ctrl+F9", toggleBreakpoint}});
  for (const auto& [name, label] : {std::pair{"Run Back to Breakpoint", "« Run"},
                                    {"Previous Source Line", "‹ Line"},
                                    {"Previous Instruction", "‹ Step"},
                                    {"Next Instruction", "Step ›"},
                                    {"Next Source Line", "Line ›"},
                                    {"Run to Breakpoint", "Run »"}})
    step->addButton(actions[name], label);
}

void LearnTools::addSlideActions() {
  window_.commands().add(learnMenu, {{"Export View as &HTML…", "", [this] { exportView(false); }},
                                     {"Export View as &Image…", "", [this] { exportView(true); }},
                                     {"Presentation &Mode", "Ctrl+F11", [this] { togglePresentation(); }}});
  // The font's size is stored, and the next start is no presentation.
  connect(qApp, &QApplication::aboutToQuit, this, [this] {
    if (isPresenting_) togglePresentation();
  });
}

void LearnTools::exportView(bool asImage) {
  QWidget* view = window_.activeView();
  QString title = view != nullptr ? view->accessibleName() : "";
  if (Pane* pane = window_.docks().focused()) {
    view = pane;
    title = pane->header()->title();
  }
  if (view == nullptr) throw Error("there is nothing to export", "Click into a pane or an editor first.");
  const QString suffix = asImage ? ".png" : ".html";
  const QString file = QFileDialog::getSaveFileName(&window_, "Export " + title, title + suffix, '*' + suffix);
  if (file.isEmpty()) return;
  QBuffer image;
  if (asImage) exportAsImage(*view).save(&image, "PNG");
  writeFile(file.toStdString(),
            (asImage ? image.data() : exportAsHtml(window_.appearance(), *view, title).toUtf8()).toStdString());
  window_.statusBar()->showMessage("Wrote " + file, 8000);
}

void LearnTools::togglePresentation() {
  constexpr int codeGrowth = 6;
  constexpr int textGrowth = 3;
  isPresenting_ = !isPresenting_;
  const int sign = isPresenting_ ? 1 : -1;
  QFont font = QApplication::font();
  font.setPointSizeF(font.pointSizeF() + sign * textGrowth);
  QApplication::setFont(font);
  // Widgets under a style sheet take a new font only with the sheet.
  qApp->setStyleSheet(qApp->styleSheet());
  window_.zoom(sign * codeGrowth);
}

} // namespace crosslane::ui
