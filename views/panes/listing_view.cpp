#include "views/panes/listing_view.h"

#include <QElapsedTimer>
#include <QThreadPool>

namespace crosslane::ui {

ListingView::ListingView(const Appearance& appearance) : CodeView(appearance, SyntaxHighlighter::Reach::Screen) {
  setReadOnly(true);
  loader_.callOnTimeout(this, &ListingView::loadSlice);
}

void ListingView::setRows(ListingRows rows, bool keepsPlace) {
  if (!keepsPlace || wantedTop_ == 0) wantedTop_ = keepsPlace ? firstVisibleLine() + 1 : 1;
  const int caretRow = keepsPlace ? caretLine() : 1;
  // Freeing a long listing takes milliseconds.
  QThreadPool::globalInstance()->start([old = std::exchange(rows_, std::move(rows))] {});
  loaded_ = 0;
  load("");
  loadSlice();
  send(SCI_SETEMPTYSELECTION, lineStart(std::min(caretRow, lines())));
}

void ListingView::loadSlice() {
  constexpr int rowsAtOnce = 2000;
  constexpr int sliceMilliseconds = 4;
  QElapsedTimer clock;
  clock.start();
  setReadOnly(false);
  while (loaded_ < rows_.size() && !clock.hasExpired(sliceMilliseconds)) {
    std::string text;
    for (const int end = std::min(loaded_ + rowsAtOnce, rows_.size()); loaded_ < end; ++loaded_)
      text.append(loaded_ == 0 ? "" : "\n").append(rows_[loaded_ + 1].text);
    sendBytes(SCI_APPENDTEXT, text.size(), text.data());
  }
  setReadOnly(true);
  updateMargins();
  loaded_ < rows_.size() ? loader_.start() : loader_.stop();
  if (wantedTop_ != 0 && (!isLoading() || wantedTop_ + rowCount() <= loaded_))
    setFirstVisibleLine(std::exchange(wantedTop_, 0) - 1);
}

void ListingView::revealAny(const std::vector<int>& rows) {
  const auto below = std::ranges::upper_bound(rows, firstVisibleLine());
  if (rows.empty() || (below != rows.end() && *below <= loaded_ && rowOf(*below) < rowCount() - 2)) return;
  const int top = std::max(rows.front() - rowCount() / 4, 1);
  if (isLoading())
    wantedTop_ = top;
  else
    setFirstVisibleLine(top - 1);
}

} // namespace crosslane::ui
