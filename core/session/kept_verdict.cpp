#include "core/session/kept_verdict.h"

#include "core/base/wire.h"
#include "core/run/trials/trial.h"
#include "core/toolchain/installation.h"

#include <QDateTime>
#include <QDir>

namespace crosslane {
namespace {

constexpr int mostKeptVerdicts = 200;

/// Its name holds the time of the build, since only that build can read it.
Path verdictFile(const Workspace& workspace, const Path& owner) {
  const qint64 built = QFileInfo(programPath("crosslane-worker")).lastModified().toMSecsSinceEpoch();
  return workspace.dataFolder() / "verdicts" / (keyOf(owner) + '-' + QString::number(built)).toStdString();
}

void markFiles(Workspace& workspace, const KeptVerdict& verdict) {
  const bool agrees = verdict.report.verdict == Verdict::Agree;
  if (agrees && verdict.choices.weakensVerdict()) return;
  for (const auto& [file, fingerprint] : verdict.state.fingerprints) {
    if (fingerprint == 0 || !verdict.state.has(file)) continue;
    workspace.records().setVerification(file, {fingerprint, agrees});
    Q_EMIT workspace.stateChanged(file);
  }
}

} // namespace

void keepVerdict(Workspace& workspace, const Path& file, KeptVerdict verdict) {
  markFiles(workspace, verdict);
  for (KernelVerdict& kernel : verdict.report.kernels) kernel.difference.reset();
  verdict.report.method.insert(
      0,
      QDateTime::currentDateTime().toString("'This verdict was kept from' yyyy-MM-dd 'at' HH:mm'.\n'").toStdString());
  const Path place = verdictFile(workspace, verdict.choices.owner(file));
  failureOf([&] { wire::write(place, std::move(verdict)); });
  for (const QFileInfo& old : QDir(place.parent_path()).entryInfoList(QDir::Files, QDir::Time).mid(mostKeptVerdicts))
    QFile::remove(old.filePath());
}

std::optional<KeptVerdict> findKeptVerdict(const Workspace& workspace, const Path& file, const RunChoices& choices) {
  std::optional<KeptVerdict> kept;
  failureOf([&] { kept = wire::read<KeptVerdict>(verdictFile(workspace, choices.owner(file))); });
  return kept && kept->choices == choices && kept->state.has(file) ? kept : std::nullopt;
}

} // namespace crosslane
