#include "views/panes/listing_pane.h"

#include "views/widgets/repaint_queue.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace crosslane::ui {

ListingPane::ListingPane(const Appearance& appearance, Workspace& workspace, View view)
    : Pane(titleOf(view)), workspace_(workspace), view_(view),
      target_(makeChoice(view == View::Host ? "Host code of the original or of the port" : "Architecture")),
      badge_(new StatusBadge(appearance)), text_(new ListingView(appearance)) {
  text_->setSyntax(syntaxOf(view));
  text_->setAccessibleName(titleOf(view));
  text_->setDecorator([this](int row) {
    LineDecoration decoration = decorate(row);
    guide_->decorate(row, decoration);
    return decoration;
  });
  text_->setContextMenuPolicy(Qt::CustomContextMenu);
  optimization_->addItems({"-O0", "-O1", "-O2", "-O3"});
  notice_->setAlignment(Qt::AlignCenter);
  notice_->setMargin(16);
  notice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  for (QWidget* control : std::initializer_list<QWidget*>{target_, optimization_, badge_}) header()->add(control);
  fillWith(*this, {text_, notice_}, text_);
  setFocusProxy(text_);

  for (const QComboBox* box : {target_, optimization_})
    connect(box, &QComboBox::activated, this, &ListingPane::chooseOptions);
  connect(text_, &QWidget::customContextMenuRequested, this, [this](QPoint at) { showMenu(text_->mapToGlobal(at)); });
  connect(text_, &CodeView::lineChosen, this, [this](int row) {
    if (const LiveListing* live = listing())
      workspace_.current()->cursor.choose(live->side(), text_->rows().origins(row, live->lines()), this);
  });
  connect(&workspace, &Workspace::currentChanged, this, &ListingPane::refresh);
  connect(&workspace, &Workspace::cursorMoved, this, [this](const QObject* pane) {
    findSelection();
    if (pane != this) text_->revealAny(selectedRows_);
  });
  refresh();
}

const LiveListing* ListingPane::listing() const {
  return workspace_.current() != nullptr ? workspace_.current()->listing(view_) : nullptr;
}

void ListingPane::setInSight(bool isInSight) {
  isInSight_ = isInSight;
  refresh();
}

void ListingPane::setNeeded(bool isNeeded) {
  isNeeded_ = isNeeded;
  refresh();
}

void ListingPane::refresh() {
  OpenDocument* document = workspace_.current();
  if (document != nullptr) document->setShown(view_, isInSight_ || isNeeded_);
  const LiveListing* live = listing();
  const Live<Listing> result = live != nullptr && isInSight_ ? live->result() : Live<Listing>();
  const ListingFilter filter{document != nullptr ? document->kernel() : "", showsDirectives_};
  if (result.value ? !text_->rows().shows(result.value.get(), filter) : text_->rows().size() != 0) {
    const bool keepsPlace =
        result.value && shownFile_ == document->path() && text_->rows().filter().kernel == filter.kernel;
    shownFile_ = result.value ? document->path() : Path();
    text_->setRows(result.value ? ListingRows(result.value, filter) : ListingRows(), keepsPlace);
    instructionCount_ = text_->rows().instructionCount();
    findSelection();
    if (!keepsPlace) text_->revealAny(selectedRows_);
  }
  repaintInTurn(*text_->viewport());
  text_->setVisible(text_->rows().size() != 0);
  notice_->setVisible(text_->isHidden());
  notice_->setText(text_->isHidden() ? whyEmpty() : "");
  if (result.status == LiveStatus::Pending && live->isPreview())
    badge_->set({"busy"}, "preview", "Only the edited kernels were compiled anew. The whole file follows.");
  else
    badge_->set(result.status, counted(instructionCount_, "instruction"), result.failure);
  showOptions();
}

QString ListingPane::whyEmpty() const {
  const OpenDocument* document = workspace_.current();
  if (document == nullptr) return "Open a file to see its " + titleOf(view_) + " code.";
  if (listing() == nullptr) {
    switch (document->kind()) {
    case FileKind::Hip: return "HIP has no " + titleOf(view_) + '.';
    case FileKind::Ptx: return "The file above is the PTX.";
    case FileKind::Header: return "A header's code shows with the files that include it.";
    default: return "This file is not compiled.";
    }
  }
  const Live<Listing>& result = listing()->result();
  if (result.status == LiveStatus::Pending) return "Compiling…";
  if (result.failure && !result.failure->diagnostics.empty())
    return (listing()->side() == Side::Port ? "The port" : "The file") +
           QString(" does not compile yet. See Findings.");
  if (result.failure) return describe(*result.failure);
  return document->kernel().empty() ? "The file has no such code."
                                    : "There is no code for " + toQt(document->kernel()) + '.';
}

void ListingPane::showOptions() {
  const LiveListing* live = listing();
  optimization_->setVisible(live != nullptr);
  target_->setVisible(live != nullptr && (view_ != View::Host || workspace_.current()->kind() == FileKind::Cuda));
  if (live == nullptr) return;
  const ListingOptions options = workspace_.current()->options(view_);
  optimization_->setCurrentIndex(options.optimization);
  if (view_ == View::Host) return setChoices(*target_, {"CUDA", "HIP"}, options.side == Side::Port ? "HIP" : "CUDA");
  QStringList architectures;
  for (const std::string& name : live->architectures()) architectures.append(toQt(name));
  setChoices(*target_, architectures, toQt(options.architecture));
}

void ListingPane::chooseOptions() {
  ListingOptions options = workspace_.current()->options(view_);
  options.optimization = optimization_->currentIndex();
  if (view_ != View::Host)
    options.architecture = target_->currentText().toStdString();
  else if (!target_->isHidden())
    options.side = target_->currentText() == "HIP" ? Side::Port : Side::Source;
  workspace_.current()->setOptions(view_, options);
}

void ListingPane::findSelection() {
  selectedRows_ =
      listing() != nullptr ? workspace_.current()->cursor.selectedRows(*listing(), text_->rows()) : std::vector<int>();
  repaintInTurn(*text_->viewport());
}

LineDecoration ListingPane::decorate(int row) const {
  const LiveListing* live = listing();
  if (live == nullptr) return {};
  const std::vector<int> origins = text_->rows().origins(row, live->lines());
  return {.link = origins.empty() ? 0 : workspace_.current()->cursor.link(live->side(), origins.front()),
          .isSelected = std::ranges::binary_search(selectedRows_, row)};
}

void ListingPane::showMenu(QPoint globalPosition) {
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  menu->addAction("Copy", text_, &QsciScintilla::copy)->setEnabled(text_->hasSelectedText());
  if (listing() != nullptr && listing()->result().value)
    menu->addAction("Copy the Compiler's Command", this, [command = toQt(listing()->result().value->command)] {
      QApplication::clipboard()->setText(command);
    });
  QAction* directives = menu->addAction("Show Directives", this, [this] {
    showsDirectives_ = !showsDirectives_;
    refresh();
  });
  directives->setCheckable(true);
  directives->setChecked(showsDirectives_);
  guide_->addActions(*menu);
  menu->popup(globalPosition);
}

} // namespace crosslane::ui
