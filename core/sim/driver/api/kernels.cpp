// Modules, kernels and launches, and the calls that compilers write to register and launch them.
#include "core/base/files.h"
#include "core/sim/driver/operations.h"

namespace crosslane::sim {
namespace {

/// What `<<<...>>>` was given.
struct Configuration {
  Dim3 grid;
  Dim3 block;
  std::size_t sharedBytes;
  Handle stream;
};

/// A stack, since a launch's arguments may themselves launch.
std::vector<Configuration>& configurations() {
  // Launches from destructors come after thread-local objects have gone.
  thread_local auto& stack = *new std::vector<Configuration>;
  return stack;
}

/// What both compilers wrap a fat binary in.
struct FatBinaryWrapper {
  std::uint32_t magic;
  std::uint32_t version;
  const void* fatBinary;
};

Status launch(const KernelCall& request, Handle stream, bool cooperative) {
  return call([&] { gpu().queues.submit(stream, kernelOperation(request, cooperative)); });
}

std::uint32_t narrowed(std::size_t bytes) { return std::min<std::size_t>(bytes, UINT32_MAX); }

std::uint32_t residentBlocks(const void* handle, int threads, std::size_t sharedBytes) {
  const std::shared_ptr<Function> function = gpu().code.function(handle);
  if (sharedBytes > dynamicSharedLimit(*function)) return 0;
  return gpu().model.residentBlocks(function->kernel->traits(), threads, sharedBytes);
}

} // namespace

extern "C" {

Handle gpuRegisterFatBinary(const FatBinaryWrapper* wrapper) {
  Handle image = nullptr;
  query([&] { image = &gpu().code.addFatBinary(wrapper->fatBinary); });
  return image;
}

void gpuUnregisterFatBinary(Handle image) {
  query([&] {
    // A program's end waits for nothing.
    queues().backlog.abandon();
    gpu().flushOutput();
    // Destructors that run later may still read its managed variables.
    if (gpu().code.image(image).managed.empty()) gpu().code.remove(image);
  });
}

void gpuRegisterFunction(Handle image, const void* stub, const char*, const char* symbol) {
  query([&] { gpu().code.registerFunction(image, stub, symbol); });
}

void gpuRegisterVar(Handle image, const void* shadow, const char*, const char* symbol) {
  query([&] { gpu().code.registerVariable(image, shadow, symbol); });
}

Status gpuPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t sharedBytes, Handle stream) {
  configurations().push_back({grid, block, sharedBytes, stream});
  return Status::Success;
}

Status gpuPopCallConfiguration(Dim3* grid, Dim3* block, std::size_t* sharedBytes, Handle* stream) {
  if (configurations().empty()) return Status::InvalidValue;
  const Configuration last = configurations().back();
  configurations().pop_back();
  *grid = last.grid;
  *block = last.block;
  *sharedBytes = last.sharedBytes;
  *stream = last.stream;
  return Status::Success;
}

/// A kernel's handle is its host stub.
Status gpuGetKernel(const void** kernel, const void* stub) {
  return query([&] { out(kernel) = stub; });
}

Status gpuLaunchKernel(const void* function, Dim3 grid, Dim3 block, void** arguments, std::size_t sharedBytes,
                       Handle stream) {
  return launch({function, grid, block, narrowed(sharedBytes), arguments}, stream, false);
}

Status gpuLaunchCooperativeKernel(const void* function, Dim3 grid, Dim3 block, void** arguments, unsigned sharedBytes,
                                  Handle stream) {
  return launch({function, grid, block, sharedBytes, arguments}, stream, true);
}

Status gpuModuleLaunchKernel(Handle function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                             unsigned blockY, unsigned blockZ, unsigned sharedBytes, Handle stream, void** arguments,
                             void** extra) {
  return launch({function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, arguments, extra}, stream,
                false);
}

Status gpuModuleLaunchCooperativeKernel(Handle function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                        Handle stream, void** arguments) {
  return launch({function, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, arguments}, stream, true);
}

Status gpuModuleLoadData(Handle* module, const void* image) {
  return call([&] {
    require(module != nullptr && image != nullptr);
    *module = &gpu().code.addModule(image);
  });
}

Status gpuModuleLoad(Handle* module, const char* file) {
  return call([&] {
    require(module != nullptr && file != nullptr);
    require(std::filesystem::is_regular_file(file), Status::FileNotFound);
    *module = &gpu().code.addModule(readFile(file).c_str());
  });
}

Status gpuModuleUnload(Handle module) {
  return call([&] {
    queues().backlog.finishAll();
    gpu().code.remove(module);
  });
}

Status gpuModuleGetFunction(Handle* function, Handle module, const char* symbol) {
  return call([&] { out(function) = gpu().code.findFunction(module, symbol); });
}

Status gpuModuleGetGlobal(std::uint64_t* address, std::size_t* size, Handle module, const char* symbol) {
  return call([&] {
    require(symbol != nullptr);
    const Allocation variable = gpu().code.variable(gpu().code.image(module), symbol, Status::NotFound);
    if (address != nullptr) *address = variable.address;
    if (size != nullptr) *size = variable.size;
  });
}

/// The other attributes change only a GPU's speed.
Status gpuFuncSetAttribute(const void* handle, int attribute, int value) {
  return call([&] {
    const std::shared_ptr<Function> function = gpu().code.function(handle);
    if (attribute != abi::cudaMaxDynamicSharedBytes) return;
    const std::uint32_t most = gpu().model.mostSharedPerBlock();
    if (value < 0 || std::uint64_t{function->kernel->traits().staticSharedBytes} + value > most)
      throw Refusal(Status::InvalidValue,
                    "the device has " + std::to_string(most) + " bytes of shared memory for a block");
    if (vendor.isCuda) function->dynamicSharedLimit = value;
  });
}

Status gpuFuncGetAttribute(int* value, unsigned attribute, const void* handle) {
  return call([&] {
    const std::vector<std::uint32_t> values = functionAttributes(handle).inOrder();
    require(attribute < values.size());
    out(value) = static_cast<int>(values[attribute]);
  });
}

Status gpuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                    std::size_t sharedBytes) {
  return call([&] {
    require(threads > 0);
    out(blocks) = static_cast<int>(residentBlocks(function, threads, sharedBytes));
  });
}

Status gpuOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, const void* function, std::size_t sharedBytes,
                                         int limit) {
  return call([&] {
    const GpuModel& model = gpu().model;
    const int most = static_cast<int>(gpu().code.function(function)->kernel->traits().maxBlockThreads);
    const int wave = static_cast<int>(model.waveSize);
    out(gridSize) = out(blockSize) = 0;
    for (int threads = limit > 0 ? std::min(limit, most) : most; threads > 0; threads = (threads - 1) / wave * wave) {
      const auto blocks = static_cast<int>(residentBlocks(function, threads, sharedBytes) * model.processors);
      if (blocks * threads <= *gridSize * *blockSize) continue;
      *gridSize = blocks;
      *blockSize = threads;
    }
  });
}
}

} // namespace crosslane::sim
