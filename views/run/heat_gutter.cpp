#include "views/run/heat_gutter.h"

#include "core/session/heat.h"
#include "views/panes/listing_view.h"

#include <QPainter>

namespace crosslane::ui {
namespace {

constexpr int gutterCharacters = 5;

/// `950`, `9.5k`, `95k`, `1.2M`.
QString compactCount(double count) {
  int thousands = 0;
  for (; count >= 999.5; ++thousands) count /= 1000;
  const QString digits = QString::number(count, 'f', thousands > 0 && count < 9.95 ? 1 : 0);
  return thousands == 0 ? digits : digits + "kMGTPE"[thousands - 1];
}

} // namespace

HeatGutter& HeatGutter::of(CodeView& view) {
  auto* gutter = view.findChild<HeatGutter*>(QString(), Qt::FindDirectChildrenOnly);
  return gutter != nullptr ? *gutter : *new HeatGutter(view);
}

void HeatGutter::showLines(std::shared_ptr<const ProfileReport> report, const std::string& fileName,
                           const HeatMeasure& measure) {
  if (report == report_ && &measure == measure_) return;
  report_ = std::move(report);
  measure_ = &measure;
  work_ = report_ ? workOfLines(*report_, fileName) : std::map<int, Work>();
  rescale();
}

void HeatGutter::showInstructions(std::shared_ptr<const ProfileReport> report, const std::string& fileName,
                                  const HeatMeasure& measure) {
  const std::shared_ptr<const Listing> listing = report ? static_cast<ListingView&>(view_).rows().listing() : nullptr;
  if (std::exchange(measure_, &measure) != &measure) rescale();
  if (report == report_ && listing == listing_) return;
  report_ = std::move(report);
  listing_ = listing;
  matcher_.cancel();
  work_.clear();
  rescale();
  if (!listing) return;
  using Matched = std::pair<std::map<int, Work>, bool>;
  matcher_.start<Matched>(
      [kept = report_, listing, fileName](std::stop_token) {
        std::map<int, Work> exact = workOfListing(*kept, *listing);
        return exact.empty() ? Matched(workOfSourceLines(*kept, *listing, fileName), true) : Matched(exact, false);
      },
      [this](const Outcome<Matched>& outcome) {
        if (outcome.value) std::tie(work_, isOfSourceLines_) = *outcome.value;
        rescale();
      });
}

void HeatGutter::rescale() {
  most_ = 0;
  double sum = 0;
  for (const auto& [line, work] : work_) {
    most_ = std::max(most_, measure_->of(work, report_->lanes));
    sum += measure_->of(work, report_->lanes);
  }
  hot_ = std::max(most_ * 0.66, work_.empty() ? 0 : 1.5 * sum / work_.size());
  view_.setGutter(work_.empty() ? 0 : gutterCharacters,
                  [this](QPainter& painter, int line, const QRect& area) { paint(painter, line, area); });
}

std::optional<std::uint64_t> HeatGutter::countAt(int line) const {
  if (listing_) {
    const ListingRows& rows = static_cast<ListingView&>(view_).rows();
    if (rows.listing() != listing_ || line < 1 || line > rows.size()) return std::nullopt;
    line = rows.lines()[line - 1];
  }
  const auto found = work_.find(line);
  return found != work_.end() ? std::optional(measure_->of(found->second, report_->lanes)) : std::nullopt;
}

void HeatGutter::paint(QPainter& painter, int line, const QRect& area) const {
  const Appearance& look = view_.appearance();
  painter.fillRect(area.adjusted(0, 0, -2, 0), look.color(Tone::Window));
  const std::optional<std::uint64_t> count = countAt(line);
  if (!count) return;
  const double share = most_ != 0 ? static_cast<double>(*count) / most_ : 0;
  QRect bar = area.adjusted(0, 1, -2, -1);
  bar.setLeft(bar.right() + 1 - static_cast<int>(std::ceil(bar.width() * share)));
  painter.fillRect(bar, look.color(*count > hot_ ? Tone::Error : Tone::Warning, 55 + static_cast<int>(45 * share)));
  if (isOfSourceLines_) return;
  painter.setPen(look.color(*count == 0 ? Tone::Muted : Tone::Text));
  painter.drawText(area.adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter, compactCount(*count));
}

} // namespace crosslane::ui
