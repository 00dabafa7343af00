#pragma once

#include "core/run/data/layout.h"

#include <set>

namespace crosslane {

/// What a kernel does with the values that it gets through one parameter or variable.
struct ValueUse {
  /// They index memory.
  bool asIndex = false;
  /// They are compared, and so may bound a loop.
  bool asBound = false;
  bool asDivisor = false;
  /// They are shift counts that no mask limits.
  bool asShift = false;
};

struct ParameterInfo {
  /// From the source, else `argN`.
  std::string name;
  /// Where no source declares it, it is what the instructions make of it.
  Layout layout;
  /// Of the parameter's own integers, and of those that it points to.
  ValueUse own;
  ValueUse pointed;
  /// It is a pointer that the kernel stores through, and is not seen to load through.
  bool isOnlyWritten = false;
  /// What the instructions make of it, whatever is declared.
  Layout usage;
};

/// What the instructions say of how a kernel is meant to be launched. Read from PTX only.
struct KernelHabits {
  /// How many dimensions it tells threads and blocks apart in.
  int blockDimensions = 0;
  int gridDimensions = 0;
  /// From `.reqntid`; empty for none.
  std::vector<std::uint32_t> requiredBlock;
  /// In its largest array in shared memory.
  std::uint64_t sharedElements = 0;
  bool usesDynamicShared = false;
  bool usesAtomics = false;
  /// Its threads pass values through shared memory or wait at barriers.
  bool cooperates = false;
  bool prints = false;
  /// It has a product or a sum that must be rounded by itself, as `__fmul_rn` is.
  bool forbidsFusing = false;
  /// It has instructions or library functions whose last bits each vendor chooses for itself.
  bool approximates = false;
  /// It has instructions, such as `min`, that need not keep the sign of a zero.
  bool choosesSignOfZero = false;
  /// Some of those approximate ones are right only for arguments of moderate size.
  bool needsModerateFloats = false;
  /// The numbers that it compares with.
  std::set<double> constants;
  /// The symbols of the variables that it names.
  std::set<std::string> variables;
};

struct KernelInfo {
  std::string symbol;
  std::vector<ParameterInfo> parameters;
  /// Whether the layouts come from a declaration.
  bool isDeclared = false;
  std::uint32_t maxBlockThreads = 1024;
  KernelHabits habits;
};

struct VariableInfo {
  std::string symbol;
  std::size_t size = 0;
  /// Of its elements.
  Layout layout = Layout::of(Scalar::U8);
  bool isDeclared = false;
  bool hasInitialiser = false;
  ValueUse use;
};

/// The kernels and the `__device__` and `__constant__` variables of one compiled file, or of a program's files.
struct Inventory {
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
  /// The source's own kernel templates that give no kernel, since nothing instantiates them.
  std::set<std::string> idleTemplates;
  /// Its source has a `main`.
  bool isProgram = false;
  /// The same for two builds of the same code, in whatever folder.
  std::string essence;
};

/// The PTX modules or AMD code objects in an executable that was built for the simulator.
std::vector<std::string> ptxInExecutable(std::string_view bytes);
std::vector<std::string> codeObjectsInExecutable(std::string_view bytes);

/// Throws Error for text that is not PTX.
Inventory inventoryOfPtx(std::string_view text);

/// Gives sizes, and no types. Throws Error for a damaged file.
Inventory inventoryOfCodeObject(std::string_view elf);

} // namespace crosslane
