#include "core/session/worker.h"

#include "core/base/wire.h"
#include "core/workbench/background_task.h"

namespace crosslane {
namespace {

/// Just one of the orders is there.
struct Envelope {
  Toolchain toolchain;
  std::tuple<std::optional<VerifyOrder>, std::optional<ExportOrder>, std::optional<ProfileOrder>,
             std::optional<ProgramOrder>, std::optional<ExecutableOrder>, std::optional<StepOrder>,
             std::optional<KernelsOrder>, std::optional<CompileRequest>>
      orders;
};

template <class Result> struct Answer {
  Result result;
  std::optional<Failure> failure;
};

template <class Order> using ResultOf = decltype(perform(std::declval<Order>(), std::declval<Workplace>()));

template <class Order> ResultOf<Order> send(const Worker& worker, Order order) {
  const TemporaryFolder folder;
  Envelope envelope{worker.toolchain};
  std::get<std::optional<Order>>(envelope.orders) = std::move(order);
  wire::write(folder.path() / "order", std::move(envelope));
  runWorkerProcess(folder.path(), worker.workingFolder, worker.inputFile, worker.listener, worker.stop);
  auto answer = wire::read<Answer<ResultOf<Order>>>(folder.path() / "answer");
  if (answer.failure) throw CompileError(answer.failure->cause, answer.failure->cure, answer.failure->diagnostics);
  return std::move(answer.result);
}

template <class Order>
void serve(std::optional<Order>& order, const Toolchain& toolchain, const Path& folder, const StepListener& progress,
           const std::stop_token& stop) {
  if (!order) return;
  Answer<ResultOf<Order>> answer;
  answer.failure =
      failureOf([&] { answer.result = perform(std::move(*order), {Workbench(toolchain), progress, stop}); });
  wire::write(folder / "answer", std::move(answer));
}

} // namespace

VerifyReport Worker::ask(VerifyOrder order) const { return send(*this, std::move(order)); }
Path Worker::ask(ExportOrder order) const { return send(*this, std::move(order)); }
ProfileReport Worker::ask(ProfileOrder order) const { return send(*this, std::move(order)); }
RunReport Worker::ask(ProgramOrder order) const { return send(*this, std::move(order)); }
RunReport Worker::ask(ExecutableOrder order) const { return send(*this, std::move(order)); }
StepSession Worker::ask(StepOrder order) const { return send(*this, std::move(order)); }
RunReport Worker::ask(KernelsOrder order) const { return send(*this, std::move(order)); }
Inventory Worker::ask(CompileRequest order) const { return send(*this, std::move(order)); }

void serveOrder(const Path& folder, const StepListener& progress, std::stop_token stop) {
  auto envelope = wire::read<Envelope>(folder / "order");
  std::apply([&](auto&... orders) { (serve(orders, envelope.toolchain, folder, progress, stop), ...); },
             envelope.orders);
}

} // namespace crosslane
