#include "core/sim/driver/backlog.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace crosslane::sim {
namespace {

/// A GPU's queues, too, make the host wait once they are full.
constexpr std::size_t longestBacklog = 1024;

} // namespace

bool Backlog::isReady(const Work& work) const {
  return std::ranges::all_of(work.after, [&](Ticket ticket) { return isDone(ticket); });
}

Backlog::Ticket Backlog::add(std::function<void()> run, std::vector<Ticket> after, bool isHeld) {
  while (held_.size() + blocked_.size() >= longestBacklog) advance();
  Work work{std::move(run), std::move(after)};
  if (!isHeld && isReady(work)) {
    work.run();
    return 0;
  }
  (isHeld ? held_ : blocked_).emplace(++lastTicket_, std::move(work));
  return lastTicket_;
}

void Backlog::advance() {
  // Work that is refused must not strand what follows it.
  std::exception_ptr refusal;
  const auto run = [&](const Work& work) {
    try {
      work.run();
    } catch (...) {
      refusal = std::current_exception();
    }
  };
  run(held_.extract(held_.begin()).mapped());
  for (auto next = blocked_.begin(); next != blocked_.end();)
    if (const auto one = next++; isReady(one->second)) run(blocked_.extract(one).mapped());
  if (refusal) std::rethrow_exception(refusal);
}

void Backlog::finish(Ticket ticket) {
  while (!isDone(ticket)) advance();
}

void Backlog::finishAll() {
  while (!isEmpty()) advance();
}

void Backlog::abandon() {
  held_.clear();
  blocked_.clear();
}

bool Backlog::poll(Ticket ticket) {
  if (isDone(ticket)) return true;
  if (std::exchange((held_.contains(ticket) ? held_ : blocked_).at(ticket).wasPolled, true)) finish(ticket);
  return isDone(ticket);
}

} // namespace crosslane::sim
