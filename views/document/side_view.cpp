#include "views/document/side_view.h"

#include "views/widgets/repaint_queue.h"

#include <KSyntaxHighlighting/Definition>

namespace crosslane::ui {
namespace {

QString languageName(FileKind kind, Side side) {
  if (side == Side::Port || kind == FileKind::Hip) return "HIP";
  return kind == FileKind::Ptx ? "PTX" : kind == FileKind::Text ? "Text" : "CUDA";
}

} // namespace

SideView::SideView(const Appearance& appearance, OpenDocument& document, Side side)
    : document_(document), side_(side), notes_(appearance, document, side),
      editor_(new SourceEditor(appearance, document.text(side))), assist_(new CodeAssist(*editor_, document, side)),
      badge_(new StatusBadge(appearance)) {
  const QString language = languageName(document.kind(), side);
  syntax_ = document.kind() == FileKind::Text
                ? appearance.syntaxes().definitionForFileName(toQt(document.path().native())).name()
                : "Crosslane " + language;
  editor_->setSyntax(syntax_);
  editor_->setAccessibleName(language);
  editor_->setDecorator([this](int line) { return notes_.decorate(line, editor_->lineBytes(line)); });
  if (side == Side::Port) editor_->delegateUndo([&] { document.port()->undo(); }, [&] { document.port()->redo(); });

  auto* header = new PaneHeader(language);
  name_->setMinimumWidth(1);
  header->add(name_);
  header->add(badge_);
  fillWith(*this, {header, editor_}, editor_);
  setFocusProxy(editor_);

  connect(&document, &LiveDocument::changed, this, &SideView::refresh);
  connect(&document.cursor, &LinkedCursor::moved, editor_->viewport(), qOverload<>(&QWidget::update));
  connect(&document.cursor, &LinkedCursor::breakpointsChanged, editor_->viewport(), qOverload<>(&QWidget::update));
  connect(editor_, &CodeView::lineChosen, this, [this](int line) { document_.cursor.choose(side_, {line}, this); });
  connect(editor_, &CodeView::hovered, this, &SideView::explain);
  refresh();
}

void SideView::refresh() {
  notes_.refresh();
  repaintInTurn(*editor_->viewport());
  if (side_ == Side::Port) return showPortStatus();
  name_->setText(toQt(document_.path().filename().native()));
  name_->setToolTip(plainToolTip(toQt(document_.path().native())));
  QStringList facts;
  if (document_.source().isReadOnly()) facts.append("read-only");
  if (document_.source().isModified()) facts.append("unsaved");
  badge_->set(Symbol(), facts.join(", "));
}

void SideView::showPortStatus() {
  const LivePort& port = *document_.port();
  const PortComparison* comparison = port.comparison();
  editor_->setReadOnly(comparison == nullptr);
  name_->setText(toQt(port.path().lexically_proximate(document_.settings().portOptions.root).native()));
  name_->setToolTip(plainToolTip(toQt(port.path().native())));
  if (comparison != nullptr && !comparison->conflicts().empty())
    return badge_->set({"conflict", Tone::Warning}, counted(std::ssize(comparison->conflicts()), "conflict"));

  QStringList facts;
  if (comparison != nullptr && comparison->handEditCount() != 0)
    facts.append(counted(comparison->handEditCount(), "hand edit"));
  if (!port.onDisk())
    facts.append("not written yet");
  else if (port.isModified() || port.onDisk()->text != port.text())
    facts.append("unsaved");
  badge_->set(port.translation().status, facts.join(", "), port.translation().failure);
}

void SideView::explain(int line, std::optional<std::size_t> offset, QPoint globalPosition) {
  const std::optional column = offset ? std::optional(*offset - editor_->lineStart(line)) : std::nullopt;
  assist_->showHover(offset, notes_.explain(line, editor_->lineBytes(line), column), globalPosition);
}

void SideView::explainAtCaret() {
  const int line = editor_->caretLine();
  assist_->showHover(editor_->caret(), notes_.explain(line, editor_->lineBytes(line), std::nullopt),
                     editor_->viewport()->mapToGlobal(editor_->pointAt(editor_->caret())));
}

} // namespace crosslane::ui
