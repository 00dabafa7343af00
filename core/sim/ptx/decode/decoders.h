#pragma once

#include "core/ptx/matrix_operation.h"
#include "core/ptx/operation.h"
#include "core/sim/ptx/decode/emitter.h"

namespace crosslane::sim::nvptx {

/// Adds the function's blocks to the draft, and the functions that it calls to the linker's list.
void decodeFunction(Linker& linker, const ptx::Function& function);

void decodeOperation(Emitter& emitter, const ptx::Operation& operation);
void decodeMatrixOperation(Emitter& emitter, const ptx::MatrixOperation& operation);

/// The rest are for instructions of other kinds.
using Decoder = void(Emitter& emitter, Modifiers& modifiers);

// values.cpp
Decoder decodeMove, decodeAddressConversion, decodeSpaceTest;
// memory.cpp
Decoder decodeLoad, decodeStore, decodeAsyncCopy, decodeFence, decodeCacheHint, decodeCachePolicy;
// atomics.cpp
Decoder decodeAtomic, decodeMemoryBarrier;
// control.cpp
Decoder decodeBranch, decodeIndexedBranch, decodeExit, decodeTrap, decodeSleep, decodeBarrier;
// calls.cpp
Decoder decodeCall, decodeReturn;
// exchanges.cpp
Decoder decodeShuffle, decodeVote, decodeMatch, decodeReduction, decodeActiveMask, decodeWarpBarrier, decodeElection;

// What the decoders share.

/// Takes the memory order and scope. True unless the access is weak.
bool takeOrdering(Modifiers& modifiers);

/// Of consecutive values, which for a load are extended as their type says.
void emitLoad(Emitter& emitter, const Address& address, ptx::Type type, const std::vector<Register>& values,
              bool ordered = false);
void emitStore(Emitter& emitter, const Address& address, ptx::Type type, const std::vector<Register>& values,
               bool ordered = false);

/// Makes the lanes in the mask wait for each other.
void emitWarpBarrier(Emitter& emitter, Register mask);

/// Declares the parameters and results. Returns how much of the frame they take.
std::uint64_t declareParameters(Emitter& emitter);
/// Loads the parameters that are registers.
void emitPrologue(Emitter& emitter);
void emitReturn(Emitter& emitter);

/// The handler for a function that the driver provides, such as `vprintf`; null if there is none. Its input is a
/// frame pointer, and `immediate` leads from that to the result and the arguments, `frameItemAlignment` bytes apart.
Handler systemCall(std::string_view name);
inline constexpr std::uint64_t frameItemAlignment = 16;

} // namespace crosslane::sim::nvptx
