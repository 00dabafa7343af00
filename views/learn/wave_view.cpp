#include "views/learn/wave_view.h"

#include "core/base/symbols.h"
#include "core/base/text.h"
#include "core/source/line_diff.h"
#include "views/learn/listing_guide.h"
#include "views/widgets/parts.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSplitter>
#include <QToolTip>

namespace crosslane::ui {
namespace {

constexpr int bankCount = 32;

QStringList numbersBelow(unsigned count) {
  QStringList numbers;
  for (unsigned i = 0; i < count; ++i) numbers.append(QString::number(i));
  return numbers;
}

/// `[_Z5twicePf_param_0]` becomes `[twice_param_0]`, as in the listings.
QString withShortNames(QString text) {
  static const QRegularExpression symbol(R"(\b_Z\w+?(?=_param_\d|\b))");
  for (const QRegularExpressionMatch& match : symbol.globalMatch(QString(text)))
    text.replace(match.captured(), toQt(shortName(match.captured().toStdString())));
  return text;
}

int charactersFor(ValueType type, bool isWide) {
  if (type == ValueType::Hex) return isWide ? 16 : 8;
  return type == ValueType::Half ? 16 : isWide && type != ValueType::Float && type != ValueType::Double ? 15 : 11;
}

} // namespace

/// A bar for each lane, tall where the lane is active.
class WaveView::LaneStrip : public QWidget {
public:
  explicit LaneStrip(const Appearance& appearance) : appearance_(appearance) {
    setFixedHeight(14);
    setToolTip("The lanes that run the next instruction, from lane 0 at the left");
  }

  void set(std::uint64_t active, unsigned count) {
    active_ = active;
    count_ = count;
    update();
  }

protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const int step = std::clamp((width() - 16) / 64, 2, 14);
    for (unsigned lane = 0; lane < count_; ++lane) {
      const bool isActive = (active_ >> lane & 1) != 0;
      const int tall = isActive ? height() - 2 : 3;
      painter.fillRect(QRect(lane * step + lane / 8 * 2, height() - 1 - tall, step - 1, tall),
                       appearance_.color(isActive ? Tone::Good : Tone::Muted));
    }
  }

private:
  const Appearance& appearance_;
  std::uint64_t active_ = 0;
  unsigned count_ = 0;
};

WaveView::WaveView(const Appearance& appearance, View view)
    : view_(view), title_(makeLabel({}, "title")), code_(new CodeView(appearance, SyntaxHighlighter::Reach::Screen)),
      lanes_(new LaneStrip(appearance)), remark_(makeParagraph()),
      registers_(new CellTable(appearance, titleOf(view) + " registers")),
      shared_(new CellTable(appearance, titleOf(view) + " shared memory")),
      addresses_(new CellTable(appearance, titleOf(view) + " addresses")) {
  code_->setReadOnly(true);
  code_->setSyntax(syntaxOf(view));
  code_->setAccessibleName(titleOf(view) + " steps");
  code_->setDecorator([this](int row) { return decorate(row); });
  code_->setMarginSensitivity(0, true);
  slider_->setAccessibleName(titleOf(view) + " step");
  tabs_->addTab(registers_, "Registers");
  tabs_->addTab(shared_, "Shared memory");
  tabs_->addTab(addresses_, "Addresses");
  auto* state = new QWidget;
  fillWith(*state, {makeRow({lanes_}, "strip", {10, 5, 10, 2}), makeRow({remark_}, "buttons", {10, 2, 10, 2}), tabs_},
           tabs_);
  auto* splitter = new QSplitter(Qt::Vertical);
  splitter->addWidget(code_);
  splitter->addWidget(state);
  splitter->setSizes({4000, 6000});
  fillWith(*this, {makeRow({title_, slider_}, "header", {10, 4, 10, 4}), splitter}, splitter);
  setFocusProxy(code_);

  connect(code_, &QsciScintilla::marginClicked, this, [this](int, int line) { toggleBreakpoint(line + 1); });
  connect(code_, &CodeView::hovered, this, [this](int row, std::optional<std::size_t> offset, QPoint at) {
    const bool isCode = offset && row <= std::ssize(instructionOfRow_) && instructionOfRow_[row - 1] >= 0;
    QToolTip::showText(at, isCode ? explainLine(code_->appearance(), view_, code_->lineBytes(row)) : QString(),
                       code_->viewport());
  });
  connect(slider_, &QSlider::valueChanged, this, [this](int position) {
    if (!stepper_ || std::cmp_equal(position, stepper_->position())) return;
    stepper_->goTo(position);
    refresh();
    Q_EMIT moved();
  });
}

void WaveView::load(std::shared_ptr<const StepSession> session, std::shared_ptr<const Trace> trace) {
  Stepper stepper(std::move(trace));
  if (stepper_ && session == session_) stepper.instructionBreakpoints = stepper_->instructionBreakpoints;
  session_ = std::move(session);
  stepper_ = std::move(stepper);
  showCode();
  refresh();
  const Trace& loaded = stepper_->trace();
  if (loaded.watchedStep)
    registers_->scrollTo(registers_->model()->index(0, loaded.watchedLane), QAbstractItemView::PositionAtCenter);
}

void WaveView::showCode() {
  const std::vector<std::string_view> source = splitLines(build().source.text);
  std::string text;
  instructionOfRow_.clear();
  rowOfInstruction_.clear();
  int quoted = 0;
  for (const auto& [instruction, lines] : stepper_->trace().instructions) {
    const bool isOwnSource = build().source.language == Language::Ptx;
    if (!isOwnSource && !lines.empty() && lines[0] <= std::ssize(source) &&
        std::exchange(quoted, lines[0]) != lines[0]) {
      text.append(view_ == View::Ptx ? "// " : "; ")
          .append(std::to_string(quoted))
          .append(": ")
          .append(trim(source[quoted - 1])) += '\n';
      instructionOfRow_.push_back(-1);
    }
    text.append("  ").append(withShortNames(toQt(instruction).simplified()).toStdString()) += '\n';
    instructionOfRow_.push_back(static_cast<int>(rowOfInstruction_.size()));
    rowOfInstruction_.push_back(static_cast<int>(instructionOfRow_.size()));
  }
  code_->load(std::string_view(text).substr(0, text.size() - 1));
}

LineDecoration WaveView::decorate(int row) const {
  if (!stepper_ || row > std::ssize(instructionOfRow_)) return {};
  const int instruction = instructionOfRow_[row - 1];
  const std::vector<int>& lines =
      stepper_->trace().instructions[instruction >= 0 ? instruction : instructionOfRow_[row]].sourceLines;
  LineDecoration decoration;
  if (instruction >= 0 ? stepper_->instructionBreakpoints.contains(instruction)
                       : stepper_->lineBreakpoints.contains(lines[0])) {
    decoration.wash = Tone::Error;
    decoration.aside = "breakpoint";
  }
  if (stepper_->next() != nullptr && std::cmp_equal(instruction, stepper_->next()->instruction)) {
    decoration.wash = Tone::Accent;
    decoration.isSelected = true;
  }
  return decoration;
}

void WaveView::toggleBreakpoint(int row) {
  if (!stepper_ || row > std::ssize(instructionOfRow_)) return;
  const int instruction = instructionOfRow_[row - 1];
  if (instruction < 0)
    Q_EMIT lineBreakpointToggled(stepper_->trace().instructions[instructionOfRow_[row]].sourceLines[0]);
  else if (stepper_->instructionBreakpoints.erase(instruction) == 0)
    stepper_->instructionBreakpoints.insert(instruction);
  code_->viewport()->update();
}

void WaveView::setValueType(ValueType type) {
  type_ = type;
  refresh();
}

void WaveView::refresh() {
  if (!stepper_) return;
  const Trace& trace = stepper_->trace();
  const TracedStep* next = stepper_->next();
  const std::size_t position = stepper_->position();
  title_->setText(QString("%1 %2, block %3, %4 %5")
                      .arg(titleOf(view_), toQt(build().architecture))
                      .arg(trace.block)
                      .arg(view_ == View::Ptx ? "warp" : "wave")
                      .arg(trace.wave));
  const QSignalBlocker quiet(slider_);
  slider_->setRange(0, static_cast<int>(trace.steps.size()));
  slider_->setValue(static_cast<int>(position));
  lanes_->set(next != nullptr ? next->lanes : 0, trace.waveSize);
  QString remark = QString("Step %1 of %2. ").arg(position).arg(trace.steps.size());
  if (position == trace.watchedStep)
    remark += QString("Lane %1 stores the value that differs. ").arg(trace.watchedLane);
  if (const TracedAccess* access = stepper_->nextAccess()) remark += toQt(describeAccess(*access));
  if (next == nullptr) remark += trace.cutShort.empty() ? "The wave has ended." : sentence(trace.cutShort);
  remark_->setText(remark);
  if (next != nullptr) code_->reveal(rowOfInstruction_[next->instruction]);
  code_->viewport()->update();
  showRegisters();
  showSharedMemory();
  showAddresses();
}

void WaveView::showRegisters() {
  using Shape = TracedRegister::Shape;
  const std::vector<TracedRegister>& all = stepper_->trace().registers;
  const unsigned waveSize = stepper_->trace().waveSize;
  const auto cell = [this](int row, int lane) -> CellTable::Cell {
    const bool isScalar = stepper_->trace().registers[row].shape == Shape::Scalar;
    const bool isIdle = !isScalar && stepper_->next() != nullptr && (stepper_->next()->lanes >> lane & 1) == 0;
    const bool hasChanged = stepper_->hasChanged(row, lane);
    if (stepper_->isUnwritten(row, lane)) return {"·", Tone::Muted};
    return {toQt(stepper_->laneValue(row, lane, type_)), isIdle || (isScalar && lane > 0) ? Tone::Muted : Tone::Text,
            hasChanged ? std::optional(Tone::Warning) : std::nullopt, hasChanged};
  };
  registers_->setContents({static_cast<int>(all.size()), numbersBelow(waveSize), cell,
                           [this](int row) { return toQt(stepper_->trace().registers[row].name); }});
  registers_->setColumnCharacters(charactersFor(
      type_, std::ranges::any_of(all, [&](const TracedRegister& one) { return one.values[0].size() > 4 * waveSize; })));
  for (int row = static_cast<int>(all.size()) - 1; row >= 0; --row)
    if (stepper_->hasChanged(row))
      return registers_->scrollTo(
          registers_->model()->index(row, std::max(registers_->columnAt(registers_->columnWidth(0)), 0)));
}

void WaveView::showSharedMemory() {
  std::set<std::uint64_t> touched;
  if (const TracedAccess* access = stepper_->nextAccess(); access != nullptr && access->isShared)
    for (unsigned lane = 0; lane < access->addresses.size(); ++lane)
      for (unsigned byte = 0; (access->lanes >> lane & 1) != 0 && byte < access->size; byte += 4)
        touched.insert((access->addresses[lane] + byte) / 4);
  const std::vector<std::uint32_t> words = stepper_->sharedMemory();
  const auto cell = [words, touched, type = type_](int row, int bank) -> CellTable::Cell {
    const std::size_t word = row * bankCount + bank;
    if (word >= words.size()) return {};
    const std::string_view bytes(reinterpret_cast<const char*>(&words[word]), 4);
    return {isFillPattern(bytes) ? "·" : toQt(formatRegisterValue(bytes, type)), Tone::Text,
            touched.contains(word) ? std::optional(Tone::Accent) : std::nullopt, touched.contains(word)};
  };
  QStringList banks = numbersBelow(bankCount);
  for (QString& bank : banks) bank.prepend("bank ");
  shared_->setContents({static_cast<int>(words.size() + bankCount - 1) / bankCount, banks, cell,
                        [](int row) { return QString::number(row * bankCount * 4); }});
  shared_->setColumnCharacters(charactersFor(type_, false));
  tabs_->setTabVisible(1, !words.empty());
}

void WaveView::showAddresses() {
  const TracedAccess* access = stepper_->nextAccess();
  std::vector<QStringList> rows;
  std::map<std::uint64_t, int> sectors;
  for (unsigned lane = 0; access != nullptr && lane < access->addresses.size(); ++lane) {
    if ((access->lanes >> lane & 1) == 0) continue;
    const std::uint64_t address = access->addresses[lane];
    const int piece = access->isShared ? static_cast<int>(address / 4 % bankCount)
                                       : sectors.emplace(address / 32, sectors.size() + 1).first->second;
    rows.push_back({QString::number(lane),
                    access->isShared ? QString("shared + %1").arg(address)
                                     : toQt(session_->describeAddress(stepper_->trace(), address)),
                    QString::number(piece)});
  }
  addresses_->setContents({static_cast<int>(rows.size()),
                           {"Lane", "Address", access != nullptr && access->isShared ? "Bank" : "Sector"},
                           [rows](int row, int column) -> CellTable::Cell {
                             return {rows[row][column], Tone::Text,
                                     rows[row][2].toInt() % 2 == 0 ? std::optional(Tone::Raised) : std::nullopt};
                           }});
  addresses_->setColumnCharacters(18);
}

} // namespace crosslane::ui
