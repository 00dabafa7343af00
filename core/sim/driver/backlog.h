#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace crosslane::sim {

/// Work that has been submitted and has not run. What is held runs only when a wait needs it, and all else as soon as
/// it may. So whatever the program has not ordered after held work comes before it.
class Backlog {
public:
  /// Names a piece of work. 0 is none.
  using Ticket = std::uint64_t;

  Ticket add(std::function<void()> run, std::vector<Ticket> after, bool isHeld);
  bool isDone(Ticket ticket) const { return !held_.contains(ticket) && !blocked_.contains(ticket); }
  bool isEmpty() const { return held_.empty(); }
  void finish(Ticket ticket);
  void finishAll();
  void abandon();
  /// Whether it is done. A program that asks a second time may be waiting for it, so then it is.
  bool poll(Ticket ticket);

private:
  struct Work {
    std::function<void()> run;
    std::vector<Ticket> after;
    bool wasPolled = false;
  };

  bool isReady(const Work& work) const;
  /// The oldest held work, and all that waited only for it.
  void advance();

  Ticket lastTicket_ = 0;
  std::map<Ticket, Work> held_;
  std::map<Ticket, Work> blocked_;
};

} // namespace crosslane::sim
