#include "views/run/options_dialog.h"

#include "views/dialogs/form.h"

#include <QDoubleValidator>
#include <QProcess>
#include <QRegularExpression>

namespace crosslane::ui {
namespace {

constexpr const char* everyKernel = "All kernels";
constexpr const char* fileAlone = "This file";
constexpr QLatin1StringView wholeFolder("All sources below ");

void addProgramChoice(Form& form, Path& chosen, const std::vector<Path>& folders) {
  QStringList names{fileAlone};
  for (const Path& folder : folders) names.append(wholeFolder + toQt(folder.native()));
  form.addChoice("Program", names, chosen.empty() ? fileAlone : wholeFolder + toQt(chosen.native()),
                 [&chosen](const QString& name) {
                   chosen = name == fileAlone ? "" : name.sliced(wholeFolder.size()).toStdString();
                 });
}

/// As QProcess::splitCommand() reads them.
std::string joinWords(const std::vector<std::string>& words) {
  QStringList quoted;
  for (const std::string& word : words) {
    const QString text = toQt(word).replace('"', R"(""")");
    quoted.append(text.contains(QRegularExpression(R"(\s)")) ? '"' + text + '"' : text);
  }
  return quoted.join(' ').toStdString();
}

std::vector<std::string> splitWords(const std::string& text) {
  std::vector<std::string> words;
  for (const QString& word : QProcess::splitCommand(toQt(text))) words.push_back(word.toStdString());
  return words;
}

} // namespace

std::optional<RunChoices> askForRunChoices(QWidget& parent, RunChoices choices, const std::vector<std::string>& kernels,
                                           const std::vector<Path>& folders) {
  Form form(parent, "Run Options");
  form.setMinimumWidth(form.fontMetrics().averageCharWidth() * 100);
  std::string arguments = joinWords(choices.programArguments);
  std::string files = joinWords(choices.otherFiles);
  form.addLine("Program's arguments", arguments, R"(1024 "two words")");
  addProgramChoice(form, choices.programFolder, folders);
  form.addLine("Its other source files", files, "util.cu io.cpp");
  form.addLine("Its standard input", choices.inputFile, "none, or a file for Run and Verify");
  QStringList names{everyKernel};
  for (const std::string& name : kernels) names.append(toQt(name));
  form.addChoice("Kernel", names, choices.kernel.empty() ? everyKernel : toQt(choices.kernel),
                 [&](const QString& name) { choices.kernel = name == everyKernel ? "" : name.toStdString(); });
  form.addSwitch("Ignore main, and launch the kernels by themselves (--kernels-only)", choices.kernelsOnly);
  form.addSwitch("Fuse no multiply-add, and compare floats bit for bit (--exact)", choices.exact);
  form.addSwitch("Run: look for races and uninitialised reads (--check)", choices.check);
  form.addSwitch("Run: simulate blocks and waves in the opposite order (--reverse)", choices.reverseOrder);
  form.addNumber("Run: optimisation level", choices.optimization, 0, 3);
  form.addSwitch("Profile: on a GPU, also time other block sizes (--sweep)", choices.sweep);
  form.addSwitch("Profile: on a GPU, read hardware counters", choices.readsCounters);
  std::string counters = joinWords(choices.counters);
  form.addLine("Hardware counters", counters, "the usual ones, where ncu or rocprofv3 is installed");

  struct Number {
    QString label;
    double* value;
    QString placeholder;
    std::string text;
    QLineEdit* field = nullptr;
  };
  double seed = choices.seed;
  std::array<Number, 4> numbers{{{"Seconds for a launch", &choices.seconds, "the command's default"},
                                 {"Relative tolerance", &choices.relative, "the default rule"},
                                 {"Absolute tolerance", &choices.absolute, "none"},
                                 {"Seed of made-up arguments", &seed, "0"}}};
  for (Number& number : numbers) {
    if (*number.value != 0)
      number.text = QString::number(*number.value, 'g', QLocale::FloatingPointShortest).toStdString();
    number.field = form.addLine(number.label, number.text, number.placeholder);
    auto* validator = new QDoubleValidator(0, 1e6, number.value == &seed ? 0 : -1, number.field);
    validator->setLocale(QLocale::c());
    number.field->setValidator(validator);
  }
  QPushButton* ok = form.addButtons({"OK"});
  for (const Number& number : numbers)
    QObject::connect(number.field, &QLineEdit::textChanged, ok, [&numbers, ok] {
      ok->setEnabled(std::ranges::all_of(numbers, [](const Number& each) {
        return each.field->text().isEmpty() || each.field->hasAcceptableInput();
      }));
    });
  if (!form.ask()) return std::nullopt;
  for (const Number& number : numbers) *number.value = toQt(number.text).toDouble();
  choices.seed = static_cast<int>(seed);
  choices.programArguments = splitWords(arguments);
  choices.otherFiles = splitWords(files);
  choices.counters = splitWords(counters);
  return choices;
}

} // namespace crosslane::ui
