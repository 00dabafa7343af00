#pragma once

#include "app/capture/runtime.h"
#include "app/capture/trace_writer.h"

#include <bitset>
#include <map>
#include <set>

namespace crosslane::capture {

/// Knows where the trace has each page of the device's memory, by which only changes are written.
class Mirror {
public:
  enum class Memory { Device, SharedWithHost };
  enum class Moment { BeforeLaunch, AfterLaunch };

  /// The probe is null on a real GPU.
  Mirror(const Runtime& runtime, const abi::SimulatorProbe* probe, TraceWriter& trace, char fill);

  /// A variable has a symbol. Other memory of the device's own is full of the fill byte.
  void add(std::uint64_t address, std::size_t size, Memory memory, const std::string& symbol = {});
  void remove(std::uint64_t address);
  void clear();
  bool holds(std::uint64_t address) const { return startOf(address) != 0; }
  /// Whether the trace has those bytes at that address.
  bool has(std::uint64_t address, std::string_view bytes);

  /// Records what has changed in the variables and in all that they and the arguments may lead to. Any word that could
  /// be an address is followed: recording too much does no harm.
  void refresh(std::string_view arguments, Moment moment);

private:
  struct Page {
    /// In the trace. 0 for one that is full of the fill byte.
    std::uint64_t place = 0;
    /// Tells most changes without a look at the trace.
    std::uint64_t firstWord = 0;
  };
  struct Region {
    std::size_t size = 0;
    Memory memory = Memory::Device;
    std::vector<Page> pages;
    /// The starts and ends of what may have changed.
    std::vector<std::pair<std::size_t, std::size_t>> stale;
    std::set<std::uint64_t> leadsTo;

    void markStale(std::size_t start, std::size_t end);
  };

  /// Of the region that an address lies in, or just after; 0 for none.
  std::uint64_t startOf(std::uint64_t address) const;
  void noteWritten(std::uint64_t address, std::uint64_t size);
  void findAddresses(std::string_view bytes, std::set<std::uint64_t>& starts) const;
  std::string_view known(const Page& page, std::size_t offset, std::size_t size);
  void updatePiece(std::uint64_t address, Region& region, std::size_t start, std::string_view piece);
  void update(std::uint64_t address, Region& region);

  const Runtime& runtime_;
  const abi::SimulatorProbe* probe_;
  TraceWriter& trace_;
  std::string filledPage_;
  std::map<std::uint64_t, Region> regions_;
  std::set<std::uint64_t> variables_;
  /// By bits 32 to 47 of an address: whether a region has ever lain there.
  std::bitset<1 << 16> isInUse_;
};

} // namespace crosslane::capture
