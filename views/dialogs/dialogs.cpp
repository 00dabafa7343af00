#include "views/dialogs/dialogs.h"

#include "views/dialogs/form.h"
#include "views/editor/code_view.h"

#include <QFontDatabase>

namespace crosslane::ui {

std::optional<Preferences> askForPreferences(QWidget& parent, Preferences preferences) {
  Form form(parent, "Settings");
  form.addChoice("Theme", {"Dark", "Light"}, preferences.dark ? "Dark" : "Light",
                 [&](const QString& name) { preferences.dark = name == "Dark"; });
  QStringList families = QFontDatabase::families();
  families.removeIf([](const QString& family) { return !QFontDatabase::isFixedPitch(family); });
  form.addChoice("Font", families, preferences.fontFamily, [&](const QString& name) { preferences.fontFamily = name; });
  form.addNumber("Font size", preferences.fontSize, Appearance::smallestFont, Appearance::largestFont);
  form.addNumber("Tab width", preferences.tabWidth, 1, 8);
  form.addSwitch("Offer completions while typing", preferences.completesWhileTyping);
  form.addSwitch("Tint linked lines", preferences.tintsLinkedLines);
  form.addSwitch("Scroll the original and the port in step", preferences.scrollsInStep);
  form.addButtons({"OK"});
  return form.ask() ? std::optional(preferences) : std::nullopt;
}

std::optional<ProjectSettings> askForProjectSettings(QWidget& parent, const Project& project, const Path& file) {
  ProjectSettings settings = project.settings;
  Form form(parent, "Project Settings");
  form.addText("Kept in " + toQt(project.file().native()) + ". Paths count from its folder.", "muted");
  form.addLine("Port folder", settings.portFolder, "hip");
  form.addLine("Build folder", settings.buildFolder, "with compile_commands.json");
  form.addLines("Include folders", settings.includeFolders, "one a line");
  form.addLines("Macros", settings.defines, "NAME or NAME=VALUE, one a line");
  form.addLine("C++ standard", settings.standard, toQt(CompileFlags().standard));
  form.addLine("NVIDIA architecture", settings.cudaArchitecture, defaultCudaArchitecture);
  form.addLine("AMD architecture", settings.hipArchitecture, defaultHipArchitecture);
  form.addSwitch("Port CUDA inside string literals too (--strings)", settings.portStrings);
  form.addSwitch("Let warp functions span the whole wave (--warp native)", settings.nativeWarps);
  form.addLine("CUDA toolkit", settings.cudaFolder, "the machine's own");
  form.addLine("ROCm", settings.rocmFolder, "the machine's own");
  form.addLine("Verify the port on", settings.on, "a local GPU, else the simulator");
  form.addLine("Against", settings.against, "a local GPU, else the simulator");
  if (!file.empty())
    form.addLine("Launch file", settings.launches[project.relative(file)],
                 toQt(file.stem().native()) + ".launch.json, if it is there");
  form.addButtons({"Save"});
  if (!form.ask()) return std::nullopt;
  std::erase_if(settings.launches, [](const auto& launch) { return launch.second.empty(); });
  if (settings.portFolder.empty()) settings.portFolder = ProjectSettings().portFolder;
  return settings;
}

std::optional<QString> askForReason(QWidget& parent, const QString& title, const QString& question) {
  Form form(parent, title);
  std::string answer;
  form.addText(question, "");
  const QLineEdit* field = form.addLine("Reason", answer, "");
  QPushButton* accept = form.addButtons({title});
  accept->setEnabled(false);
  QObject::connect(field, &QLineEdit::textChanged, accept,
                   [accept](const QString& text) { accept->setEnabled(!text.trimmed().isEmpty()); });
  return form.ask() ? std::optional(toQt(answer)) : std::nullopt;
}

std::optional<int> askToChoose(QWidget& parent, const QString& question, const QString& detail,
                               const QStringList& buttons) {
  Form form(parent, "Crosslane");
  form.addText(question, "title");
  form.addText(detail, "");
  form.addButtons(buttons);
  return form.ask();
}

void showCode(QWidget& parent, const Appearance& appearance, const CompanionFile& file, int line) {
  auto* dialog = new QDialog(&parent);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(toQt(file.path.native()));
  auto* view = new CodeView(appearance, SyntaxHighlighter::Reach::WholeText);
  view->setSyntax("Crosslane HIP");
  view->setReadOnly(true);
  view->load(file.text);
  view->setDecorator([line](int each) { return LineDecoration{.isSelected = each == line}; });
  fillWith(*dialog, {view}, view);
  dialog->resize(parent.size() * 0.7);
  dialog->show();
  view->goTo(line);
}

} // namespace crosslane::ui
