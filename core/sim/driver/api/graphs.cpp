// Building, instantiating, changing and launching graphs.
#include "core/sim/driver/operations.h"

#include <algorithm>

namespace crosslane::sim {
namespace {

using Describe = std::function<Operation()>;
using Nodes = GraphNode* const*;

struct HostCall {
  void (*function)(void*);
  void* data;
};

Graph& graphAt(Handle handle) { return queues().graphs.at(handle, Status::InvalidValue); }
Schedule& scheduleAt(Handle handle) { return queues().schedules.at(handle, Status::InvalidValue); }

/// Where work is held back, so is each node for as long as it can be.
Schedule scheduleOf(Handle graph) { return Schedule::of(graphAt(graph), queues().heldStream.has_value()); }

Describe kernel(const void* parameters) {
  return [=] { return kernelOperation(readKernelNode(parameters)); };
}

Status addNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count, const Describe& describe) {
  return call([&] {
    require(node != nullptr && (dependencies != nullptr || count == 0));
    *node = &queues().addNode(graphAt(graph), describe(), {dependencies, count});
  });
}

/// Both vendors' lists: with no place to put them, it only counts.
void list(const std::vector<GraphNode*>& nodes, GraphNode** target, std::size_t* count) {
  if (target == nullptr) {
    out(count) = nodes.size();
    return;
  }
  std::fill_n(target, out(count), nullptr);
  *count = std::min(*count, nodes.size());
  std::copy_n(nodes.begin(), *count, target);
}

void replace(Operation& operation, Operation replacement) {
  require(operation.kind == replacement.kind);
  operation = std::move(replacement);
}

} // namespace

extern "C" {

Status gpuGraphCreate(Handle* graph) {
  return call([&] { out(graph) = &queues().graphs.add(); });
}

Status gpuGraphDestroy(Handle graph) {
  return call([&] { queues().destroy(graphAt(graph)); });
}

Status gpuGraphClone(Handle* clone, Handle graph) {
  return call([&] {
    const Graph& original = graphAt(graph);
    Graph& copy = queues().graphs.add();
    std::map<const GraphNode*, GraphNode*> twins;
    for (const GraphNode* node : original.nodes)
      twins[node] = &queues().addNode(copy, node->operation, node->dependencies);
    for (GraphNode* node : copy.nodes)
      for (GraphNode*& dependency : node->dependencies) dependency = twins.at(dependency);
    out(clone) = &copy;
  });
}

Status gpuGraphAddEmptyNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count) {
  return addNode(node, graph, dependencies, count, [] { return Operation(); });
}

Status gpuGraphAddKernelNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count,
                             const void* parameters) {
  return addNode(node, graph, dependencies, count, kernel(parameters));
}

Status gpuGraphAddMemcpyNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count, const Copy3D* copy) {
  return addNode(node, graph, dependencies, count, [&] { return copyOperation(out(copy)); });
}

Status gpuGraphAddMemcpyNode1D(Handle* node, Handle graph, Nodes dependencies, std::size_t count, void* to,
                               const void* from, std::size_t size, CopyKind kind) {
  return addNode(node, graph, dependencies, count, [&] { return gpu().buffers.copy({to}, {from}, {size}, kind); });
}

Status gpuGraphAddMemsetNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count,
                             const void* parameters) {
  return addNode(node, graph, dependencies, count, [&] { return fillOperation(readFillNode(parameters)); });
}

Status gpuGraphAddHostNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count, const HostCall* host) {
  return addNode(node, graph, dependencies, count, [&] {
    require(out(host).function != nullptr);
    return Operation{Operation::Kind::Host, [copy = *host] { copy.function(copy.data); }};
  });
}

Status gpuGraphAddChildGraphNode(Handle* node, Handle graph, Nodes dependencies, std::size_t count, Handle child) {
  return addNode(node, graph, dependencies, count,
                 [&] { return Operation{Operation::Kind::Graph, [schedule = scheduleOf(child)] { schedule.run(); }}; });
}

Status gpuGraphAddDependencies(Handle graph, Nodes from, Nodes to, std::size_t count) {
  return call([&] {
    graphAt(graph);
    for (std::size_t i = 0; i < count; ++i)
      queues().node(out(to + i)).dependencies.push_back(&queues().node(out(from + i)));
  });
}

Status gpuGraphGetNodes(Handle graph, GraphNode** nodes, std::size_t* count) {
  return call([&] { list(graphAt(graph).nodes, nodes, count); });
}

Status gpuGraphGetRootNodes(Handle graph, GraphNode** nodes, std::size_t* count) {
  return call([&] {
    std::vector<GraphNode*> roots = graphAt(graph).nodes;
    std::erase_if(roots, [](const GraphNode* node) { return !node->dependencies.empty(); });
    list(roots, nodes, count);
  });
}

Status gpuGraphNodeGetType(Handle node, Operation::Kind* kind) {
  return call([&] { out(kind) = queues().node(node).operation.kind; });
}

Status gpuGraphKernelNodeSetParams(Handle node, const void* parameters) {
  return call([&] { replace(queues().node(node).operation, kernel(parameters)()); });
}

Status gpuGraphInstantiate(Handle* schedule, Handle graph) {
  return call([&] { out(schedule) = &queues().schedules.add(scheduleOf(graph)); });
}

Status gpuGraphExecDestroy(Handle schedule) {
  return call([&] { queues().schedules.remove(schedule, Status::InvalidValue); });
}

Status gpuGraphExecKernelNodeSetParams(Handle schedule, const GraphNode* node, const void* parameters) {
  return call([&] {
    auto& steps = scheduleAt(schedule).steps;
    const auto step = std::ranges::find_if(steps, [&](const auto& candidate) { return candidate.first == node; });
    require(step != steps.end());
    replace(step->second, kernel(parameters)());
  });
}

/// The result numbers alike for both vendors.
Status gpuGraphExecUpdateResult(Handle schedule, Handle graph, int* result) {
  return call([&] {
    auto& steps = scheduleAt(schedule).steps;
    const auto updated = scheduleOf(graph).steps;
    const auto kindOf = [](const auto& step) { return step.second.kind; };
    constexpr int topologyChanged = 2;
    constexpr int nodeTypeChanged = 3;
    out(result) = steps.size() != updated.size()                            ? topologyChanged
                  : !std::ranges::equal(steps, updated, {}, kindOf, kindOf) ? nodeTypeChanged
                                                                            : 0;
    require(*result == 0, Status::GraphUpdateFailure);
    for (std::size_t i = 0; i < steps.size(); ++i) steps[i].second = updated[i].second;
  });
}

Status gpuGraphLaunch(Handle handle, Handle stream) {
  return call([&] {
    const Schedule& schedule = scheduleAt(handle);
    if (queues().stream(stream).capture.graph == nullptr && !queues().heldStream)
      queues().submit(stream, {Operation::Kind::Graph, [&schedule] { schedule.run(); }});
    else
      queues().submit(stream, {Operation::Kind::Graph, [schedule] { schedule.run(); }});
  });
}

// The forms that differ between the vendors only in what else they take.

Status gpuGraphAddDependenciesWithData(Handle graph, Nodes from, Nodes to, const void*, std::size_t count) {
  return gpuGraphAddDependencies(graph, from, to, count);
}

Status gpuGraphExecUpdateWithNode(Handle schedule, Handle graph, Handle* failedNode, int* result) {
  if (failedNode != nullptr) *failedNode = nullptr;
  return gpuGraphExecUpdateResult(schedule, graph, result);
}
}

} // namespace crosslane::sim
