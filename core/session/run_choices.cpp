#include "core/session/run_choices.h"

#include "core/project/user_records.h"

#include <QSettings>

namespace crosslane {
namespace {

using Words = std::vector<std::string>;

QString programKey(const Path& folder) { return "runs/" + keyOf(folder) + "/isProgram"; }

Path programFolderOf(const QSettings& settings, const Path& file) {
  for (Path folder = file; folder.has_relative_path();)
    if (folder = folder.parent_path(); settings.contains(programKey(folder))) return folder;
  return {};
}

void forEachChoice(RunChoices& choices, const Path& file, const auto& visit) {
  const QString group = "runs/" + keyOf(choices.owner(file)) + '/';
  visit(group + "arguments", choices.programArguments);
  visit(group + "otherFiles", choices.otherFiles);
  visit(group + "input", choices.inputFile);
  visit(group + "counters", choices.counters);
  visit(group + "kernel", choices.kernel);
  visit(group + "kernelsOnly", choices.kernelsOnly);
  visit(group + "check", choices.check);
  visit(group + "reverse", choices.reverseOrder);
  visit(group + "exact", choices.exact);
  visit(group + "sweep", choices.sweep);
  visit(group + "readsCounters", choices.readsCounters);
  visit(group + "optimization", choices.optimization);
  visit(group + "seed", choices.seed);
  visit(group + "seconds", choices.seconds);
  visit(group + "rtol", choices.relative);
  visit(group + "atol", choices.absolute);
}

} // namespace

RunChoices loadRunChoices(QSettings& settings, const Path& file) {
  RunChoices choices{.programFolder = programFolderOf(settings, file)};
  forEachChoice(choices, file, [&]<class T>(const QString& key, T& value) {
    const QVariant stored = settings.value(key);
    if constexpr (std::is_same_v<T, Words>)
      for (const QString& word : stored.toStringList()) value.push_back(word.toStdString());
    else if constexpr (std::is_same_v<T, std::string>)
      value = stored.toString().toStdString();
    else if (stored.isValid())
      value = stored.value<T>();
  });
  return choices;
}

void storeRunChoices(QSettings& settings, const Path& file, RunChoices choices) {
  for (Path folder; !(folder = programFolderOf(settings, file)).empty();) settings.remove(programKey(folder));
  if (!choices.programFolder.empty()) settings.setValue(programKey(choices.programFolder), true);
  forEachChoice(choices, file, [&]<class T>(const QString& key, const T& value) {
    if constexpr (std::is_same_v<T, Words>) {
      QStringList words;
      for (const std::string& word : value) words.append(QString::fromStdString(word));
      settings.setValue(key, words);
    } else if constexpr (std::is_same_v<T, std::string>) {
      settings.setValue(key, QString::fromStdString(value));
    } else {
      settings.setValue(key, value);
    }
  });
}

} // namespace crosslane
