#pragma once

#include "core/sim/driver/backlog.h"
#include "core/sim/driver/refusal.h"

#include <functional>

namespace crosslane::sim {

/// Something to do on a stream or in a graph. It holds its own copy of its parameters.
struct Operation {
  /// Numbered as both vendors number the types of node.
  enum class Kind { Kernel, Copy, Fill, Host, Graph, Empty };

  /// When the call that asks for it returns only once it is done.
  enum class Blocks { Never, UnlessAsync, Always };

  Kind kind = Kind::Empty;
  std::function<void()> run = [] {};
  Blocks blocks = Blocks::Never;
};

struct GraphNode {
  Operation operation;
  std::vector<GraphNode*> dependencies;
};

struct Graph {
  /// In the order of their making.
  std::vector<GraphNode*> nodes;
  /// Set by a call that is not allowed during a capture.
  bool invalidated = false;
};

/// An instantiated graph: its operations in an order that honours the dependencies, each with its node.
struct Schedule {
  std::vector<std::pair<const GraphNode*, Operation>> steps;

  /// Of the nodes that may run, the first made does, or the last. Refuses a cycle.
  static Schedule of(const Graph& graph, bool lastFirst);
  void run() const;
};

/// Where a capture stands on a stream, or stood when an event was recorded.
struct CapturePoint {
  Graph* graph = nullptr;
  std::vector<GraphNode*> last;
};

struct Stream {
  unsigned flags = 0;
  int priority = 0;
  /// As abi::simulatorHeldStreamVariable counts.
  unsigned number = 0;
  CapturePoint capture;
  bool beganCapture = false;
  Backlog::Ticket last = 0;
  bool wasUsed = false;
};

struct Event {
  bool timed = true;
  std::optional<std::chrono::steady_clock::time_point> recorded;
  CapturePoint capture;
  Backlog::Ticket reached = 0;
};

/// Streams, events and graphs. Work runs at once, in the order of the calls, unless a stream is held back.
class Queues {
public:
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Graph> graphs;
  Handles<Schedule> schedules;
  std::optional<unsigned> heldStream;
  Backlog backlog;

  Stream& addStream(unsigned flags, int priority);
  /// Its work goes on.
  void removeStream(Handle handle);
  /// The default streams too.
  Stream& stream(Handle handle);
  /// Runs it in its turn, or adds it to the stream's capture.
  void submit(Handle handle, Operation operation);
  /// What a wait for the stream waits for.
  std::vector<Backlog::Ticket> unfinished(Handle handle);
  void finish(Handle handle);
  /// Refuses a wait for a stream that is capturing, and spoils the capture.
  void requireNotCapturing(Handle handle);

  GraphNode& addNode(Graph& graph, Operation operation, std::span<GraphNode* const> dependencies);
  GraphNode& node(const void* handle) const { return nodes_.at(handle, Status::InvalidValue); }
  void destroy(Graph& graph);

  void beginCapture(Handle handle);
  Graph& endCapture(Handle handle);
  void record(Event& event, Handle handle);
  void waitForEvent(Handle handle, const Event& event);

private:
  void enqueue(Handle handle, std::function<void()> run, Backlog::Ticket after = 0);

  unsigned streamsMade_ = 0;
  /// The last work of removed streams, which the legacy stream still waits for.
  std::vector<Backlog::Ticket> leftBehind_;
  Stream legacy_;
  Stream perThread_;
  Handles<GraphNode> nodes_;
};

} // namespace crosslane::sim
