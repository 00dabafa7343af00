#include "core/sim/driver/queues.h"

#include "core/sim/driver/reports.h"

#include <algorithm>
#include <set>
#include <utility>

namespace crosslane::sim {

namespace {

constexpr unsigned nonBlocking = 1;

} // namespace

Schedule Schedule::of(const Graph& graph, bool lastFirst) {
  std::map<const GraphNode*, std::size_t> awaited;
  std::multimap<const GraphNode*, std::size_t> dependents;
  std::set<std::size_t> ready;
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    const GraphNode* node = graph.nodes[i];
    awaited[node] = node->dependencies.size();
    for (const GraphNode* dependency : node->dependencies) dependents.emplace(dependency, i);
    if (node->dependencies.empty()) ready.insert(i);
  }
  Schedule schedule;
  while (!ready.empty()) {
    const GraphNode* node = graph.nodes[ready.extract(lastFirst ? std::prev(ready.end()) : ready.begin()).value()];
    schedule.steps.emplace_back(node, node->operation);
    for (auto [edge, end] = dependents.equal_range(node); edge != end; ++edge)
      if (--awaited[graph.nodes[edge->second]] == 0) ready.insert(edge->second);
  }
  require(schedule.steps.size() == graph.nodes.size());
  return schedule;
}

void Schedule::run() const {
  for (const auto& [node, operation] : steps) operation.run();
}

Stream& Queues::addStream(unsigned flags, int priority) {
  return streams.add({flags, priority, 1 + streamsMade_++ % abi::numberedStreams});
}

void Queues::removeStream(Handle handle) {
  if (const Stream& removed = streams.at(handle); removed.flags != nonBlocking) leftBehind_.push_back(removed.last);
  std::erase_if(leftBehind_, [&](Backlog::Ticket ticket) { return backlog.isDone(ticket); });
  streams.remove(handle);
}

Stream& Queues::stream(Handle handle) {
  // Both vendors number the legacy stream 0 or 1, and the per-thread stream 2.
  const auto number = reinterpret_cast<std::uintptr_t>(handle);
  return number < 2 ? legacy_ : number == 2 ? perThread_ : streams.at(handle);
}

std::vector<Backlog::Ticket> Queues::unfinished(Handle handle) {
  const Stream& own = stream(handle);
  if (backlog.isEmpty()) return {};
  std::vector tickets{own.last};
  if (&own != &legacy_) return tickets;
  tickets.push_back(perThread_.last);
  tickets.insert(tickets.end(), leftBehind_.begin(), leftBehind_.end());
  streams.forEach([&](const Stream& other) {
    if (other.flags != nonBlocking) tickets.push_back(other.last);
  });
  return tickets;
}

void Queues::finish(Handle handle) {
  for (const Backlog::Ticket ticket : unfinished(handle)) backlog.finish(ticket);
}

void Queues::enqueue(Handle handle, std::function<void()> run, Backlog::Ticket after) {
  Stream& own = stream(handle);
  if (!std::exchange(own.wasUsed, true)) addToJournal("stream " + std::to_string(own.number));
  if (!heldStream) return run();
  std::vector tickets = unfinished(handle);
  tickets.insert(tickets.end(), {after, own.flags != nonBlocking ? legacy_.last : 0});
  own.last = backlog.add(std::move(run), std::move(tickets), own.number == heldStream);
}

void Queues::submit(Handle handle, Operation operation) {
  CapturePoint& capture = stream(handle).capture;
  if (capture.graph == nullptr) {
    enqueue(handle, std::move(operation.run));
    if (operation.blocks == Operation::Blocks::Always) finish(handle);
    return;
  }
  require(!capture.graph->invalidated, Status::CaptureInvalidated);
  capture.last = {&addNode(*capture.graph, std::move(operation), capture.last)};
}

void Queues::requireNotCapturing(Handle handle) {
  Graph* graph = stream(handle).capture.graph;
  if (graph != nullptr) graph->invalidated = true;
  require(graph == nullptr, Status::CaptureUnsupported);
}

GraphNode& Queues::addNode(Graph& graph, Operation operation, std::span<GraphNode* const> dependencies) {
  for (const GraphNode* dependency : dependencies) node(dependency);
  graph.nodes.push_back(&nodes_.add({std::move(operation), {dependencies.begin(), dependencies.end()}}));
  return *graph.nodes.back();
}

void Queues::destroy(Graph& graph) {
  for (const GraphNode* member : graph.nodes) nodes_.remove(member);
  graphs.remove(&graph);
}

void Queues::beginCapture(Handle handle) {
  Stream& origin = stream(handle);
  require(&origin != &legacy_, Status::CaptureUnsupported);
  require(origin.capture.graph == nullptr, Status::IllegalState);
  origin.capture = {&graphs.add()};
  origin.beganCapture = true;
}

Graph& Queues::endCapture(Handle handle) {
  Stream& origin = stream(handle);
  require(origin.beganCapture, Status::IllegalState);
  Graph& graph = *origin.capture.graph;
  std::set<const GraphNode*> followed(origin.capture.last.begin(), origin.capture.last.end());
  for (const GraphNode* member : graph.nodes) followed.insert(member->dependencies.begin(), member->dependencies.end());
  const Status status = graph.invalidated                       ? Status::CaptureInvalidated
                        : followed.size() != graph.nodes.size() ? Status::CaptureUnjoined
                                                                : Status::Success;
  const auto leave = [&](auto& holder) {
    if (holder.capture.graph == &graph) holder.capture = {};
  };
  streams.forEach(leave);
  events.forEach(leave);
  leave(perThread_);
  origin.beganCapture = false;
  if (status == Status::Success) return graph;
  destroy(graph);
  throw Refusal(status);
}

void Queues::record(Event& event, Handle handle) {
  event.capture = stream(handle).capture;
  event.recorded = std::chrono::steady_clock::now();
  if (event.capture.graph != nullptr) return;
  enqueue(handle, [] {});
  event.reached = stream(handle).last;
}

void Queues::waitForEvent(Handle handle, const Event& event) {
  CapturePoint& capture = stream(handle).capture;
  if (event.capture.graph == nullptr) return enqueue(handle, [] {}, event.reached);
  require(capture.graph == nullptr || capture.graph == event.capture.graph, Status::CaptureUnsupported);
  capture.graph = event.capture.graph;
  for (GraphNode* awaited : event.capture.last)
    if (std::ranges::count(capture.last, awaited) == 0) capture.last.push_back(awaited);
}

} // namespace crosslane::sim
