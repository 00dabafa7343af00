#include "app/runner/driver.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <link.h>

namespace crosslane {
namespace {

using abi::Handle;

constexpr Handle defaultStream = nullptr;

void* openLibrary(GpuApi api, const Path& library) {
  // The name without a version is the toolkit's link stub, never NVIDIA's driver.
  std::vector<std::string> names{"libcuda.so.1"};
  if (api == GpuApi::Hip) names = {"/opt/rocm/lib/libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6"};
  if (!library.empty()) names = {library};
  for (const std::string& name : names)
    if (void* handle = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  return nullptr;
}

} // namespace

void* Driver::find(const char* name) const {
  void* address = ::dlsym(library_, name);
  if (address == nullptr) throw Error(fmt::format("the GPU's driver has no {}", name), "Install a newer driver.");
  return address;
}

template <class... Arguments> abi::Status Driver::attempt(Entry entry, Arguments... arguments) const {
  return reinterpret_cast<abi::Status (*)(Arguments...)>(find(nameOf(entry)))(arguments...);
}

template <class... Arguments> void Driver::call(Entry entry, Arguments... arguments) const {
  if (const abi::Status status = attempt(entry, arguments...); status != abi::Status::Success)
    throw failure(status, nameOf(entry));
}

DriverError Driver::failure(abi::Status status, const char* function) const {
  if (simulator_ != nullptr && *simulator_->cause() != '\0') return {status, simulator_->cause(), simulator_->cure()};
  const char* text = nullptr;
  if (simulator_ == nullptr) attempt({"cuGetErrorString", "hipDrvGetErrorString"}, status, &text);
  return {status, fmt::format("{} gave error {}: {}", function, static_cast<int>(status), text ? text : "no details"),
          ""};
}

Driver::Driver(GpuApi api, const Path& library) : api_(api), library_(openLibrary(api, library)) {
  const bool cuda = api == GpuApi::Cuda;
  const std::string cure = cuda ? "Use a machine with an NVIDIA GPU and its driver, or the simulator: sim:sm_90."
                                : "Use a machine with an AMD GPU, ROCm and access to /dev/kfd, or the simulator: "
                                  "sim:gfx942 or sim:gfx1100.";
  if (library_ == nullptr)
    throw Error(fmt::format("cannot load {}: {}", cuda ? "NVIDIA's driver" : "the HIP runtime", ::dlerror()), cure);
  if (void* extension = ::dlsym(library_, "crosslaneSimulator1"))
    simulator_ = reinterpret_cast<const abi::SimulatorExtension* (*)()>(extension)();
  if (void* probe = ::dlsym(library_, abi::simulatorProbeName))
    probe_ = reinterpret_cast<const abi::SimulatorProbe* (*)()>(probe)();

  const Entry count{"cuDeviceGetCount", "hipGetDeviceCount"};
  // HIP starts by itself, and it is the count that says "no device".
  abi::Status status = cuda ? attempt({"cuInit"}, 0U) : abi::Status::Success;
  const char* last = status == abi::Status::Success ? nameOf(count) : "cuInit";
  if (status == abi::Status::Success) status = attempt(count, &deviceCount_);
  if (status == abi::Status::CudaStubLibrary)
    throw Error("libcuda.so.1 is the CUDA toolkit's link stub, not NVIDIA's driver", cure);
  if (status == abi::Status::Success && deviceCount_ == 0) status = abi::Status::NoDevice;
  if (status != abi::Status::Success)
    throw Error(fmt::format("{} ({})", cuda ? "NVIDIA's driver finds no GPU" : "the HIP runtime finds no AMD GPU",
                            failure(status, last).what()),
                cure);
}

Path Driver::file() const {
  link_map* loaded = nullptr;
  ::dlinfo(library_, RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  return std::filesystem::absolute(loaded->l_name);
}

int Driver::cudaDevice(int ordinal) const {
  int device = 0;
  call({"cuDeviceGet"}, &device, ordinal);
  return device;
}

GpuIdentity Driver::identify(int ordinal) const {
  if (ordinal >= deviceCount_) throw Error(fmt::format("there is no device {}", ordinal), "List them with --list.");
  if (api_ == GpuApi::Hip) {
    abi::HipDeviceProperties properties{};
    call({.hip = "hipGetDevicePropertiesR0600"}, &properties, ordinal);
    // Features follow a colon. Code built without naming them runs with them on or off.
    const std::string target = properties.architecture;
    return {properties.name, target.substr(0, target.find(':')), simulator_ != nullptr};
  }
  const int device = cudaDevice(ordinal);
  char name[256]{};
  int major = 0;
  int minor = 0;
  call({"cuDeviceGetName"}, &name[0], int{sizeof name}, device);
  call({"cuDeviceGetAttribute"}, &major, abi::cudaComputeCapabilityMajor, device);
  call({"cuDeviceGetAttribute"}, &minor, abi::cudaComputeCapabilityMinor, device);
  return {name, fmt::format("sm_{}{}", major, minor), simulator_ != nullptr};
}

std::vector<GpuIdentity> Driver::devices() const {
  std::vector<GpuIdentity> result(deviceCount_);
  for (int i = 0; i < deviceCount_; ++i) result[i] = identify(i);
  return result;
}

void Driver::select(int device) const {
  if (api_ == GpuApi::Hip) return call({.hip = "hipSetDevice"}, device);
  Handle context = nullptr;
  call({"cuDevicePrimaryCtxRetain"}, &context, cudaDevice(device));
  call({"cuCtxSetCurrent"}, context);
}

Handle Driver::loadModule(const std::string& image) const {
  Handle module = nullptr;
  call({"cuModuleLoadData", "hipModuleLoadData"}, &module, static_cast<const void*>(image.c_str()));
  return module;
}

Handle Driver::function(Handle module, const std::string& symbol) const {
  Handle function = nullptr;
  call({"cuModuleGetFunction", "hipModuleGetFunction"}, &function, module, symbol.c_str());
  return function;
}

std::optional<Driver::Memory> Driver::variable(Handle module, const std::string& symbol) const {
  const Entry entry{"cuModuleGetGlobal_v2", "hipModuleGetGlobal"};
  Memory memory;
  const abi::Status status = attempt(entry, &memory.address, &memory.size, module, symbol.c_str());
  if (status == abi::Status::NotFound) return std::nullopt;
  if (status != abi::Status::Success) throw failure(status, nameOf(entry));
  return memory;
}

Driver::Memory Driver::allocate(std::size_t size) const {
  Memory memory{.size = size};
  if (size != 0) call({"cuMemAlloc_v2", "hipMalloc"}, &memory.address, size);
  return memory;
}

void Driver::release(Memory memory) const {
  // After a fault this fails too, and the fault is what the user needs to hear of.
  if (memory.size != 0) attempt({"cuMemFree_v2", "hipFree"}, memory.address);
}

bool Driver::mapAt(Memory memory, const std::vector<Memory>& parts, int device) const try {
  constexpr std::uint64_t none = 0;
  abi::DevicePointer reserved = 0;
  call({"cuMemAddressReserve", "hipMemAddressReserve"}, &reserved, memory.size, none, memory.address, none);
  // The address is only a hint.
  if (reserved != memory.address) {
    call({"cuMemAddressFree", "hipMemAddressFree"}, reserved, memory.size);
    return false;
  }
  const abi::PhysicalMemory properties{.device = device};
  const abi::MemoryAccess access{.device = device};
  for (const auto [address, size] : parts) {
    std::uint64_t physical = 0;
    call({"cuMemCreate", "hipMemCreate"}, &physical, size, &properties, none);
    call({"cuMemMap", "hipMemMap"}, address, size, none, physical, none);
    call({"cuMemSetAccess", "hipMemSetAccess"}, address, size, &access, std::size_t{1});
  }
  return true;
} catch (const Error&) {
  return false;
}

void Driver::share(Memory memory) const {
  if (memory.size != 0) call({"cuMemHostRegister_v2", "hipHostRegister"}, memory.address, memory.size, 0U);
}

void Driver::unshare(Memory memory) const {
  if (memory.size != 0) attempt({"cuMemHostUnregister", "hipHostUnregister"}, memory.address);
}

void Driver::upload(Memory memory, const std::string& bytes) const {
  if (bytes.size() != memory.size)
    throw Error(fmt::format("{} bytes were given for a variable of {}", bytes.size(), memory.size));
  if (memory.size != 0)
    call({"cuMemcpyHtoD_v2", "hipMemcpyHtoD"}, memory.address, static_cast<const void*>(bytes.data()), memory.size);
}

std::string Driver::download(Memory memory) const {
  std::string bytes(memory.size, '\0');
  if (memory.size != 0)
    call({"cuMemcpyDtoH_v2", "hipMemcpyDtoH"}, static_cast<void*>(bytes.data()), memory.address, memory.size);
  return bytes;
}

void Driver::launch(Handle function, const JobLaunch& launch, std::vector<void*> arguments) const {
  // NVIDIA gives a block more than 48 KiB of shared memory only when asked.
  if (api_ == GpuApi::Cuda && launch.sharedBytes != 0)
    call({"cuFuncSetAttribute"}, function, abi::cudaMaxDynamicSharedBytes, static_cast<int>(launch.sharedBytes));
  call({"cuLaunchKernel", "hipModuleLaunchKernel"}, function, launch.grid.x, launch.grid.y, launch.grid.z,
       launch.block.x, launch.block.y, launch.block.z, launch.sharedBytes, defaultStream, arguments.data(),
       static_cast<void**>(nullptr));
}

void Driver::fill(Memory memory) const {
  call({"cuMemsetD8Async", "hipMemsetD8Async"}, memory.address, static_cast<unsigned char>(0), memory.size,
       defaultStream);
}

void Driver::synchronize() const { call({"cuCtxSynchronize", "hipDeviceSynchronize"}); }

Handle Driver::createEvent() const {
  Handle event = nullptr;
  call({"cuEventCreate", "hipEventCreateWithFlags"}, &event, 0U);
  return event;
}

void Driver::record(Handle event) const { call({"cuEventRecord", "hipEventRecord"}, event, defaultStream); }

double Driver::millisecondsBetween(Handle start, Handle end) const {
  float milliseconds = 0;
  call({"cuEventElapsedTime", "hipEventElapsedTime"}, &milliseconds, start, end);
  return milliseconds;
}

} // namespace crosslane
