#include "core/run/programs/trace.h"

#include "core/base/error.h"
#include "core/run/kernels/pairing.h"

#include <fmt/core.h>

#include <cstring>

namespace crosslane {
namespace {

using Kind = TraceRecord::Kind;

Error damaged() { return Error("the program's trace is damaged", "Run it again."); }

/// In pieces, so that a damaged size claims no more memory than the file fills.
bool readPayload(std::istream& file, std::size_t size, std::string& payload) {
  constexpr std::size_t piece = 16 << 20;
  payload.resize(std::min(size, piece));
  for (std::size_t done = 0; file.read(&payload[done], std::ssize(payload) - static_cast<std::ptrdiff_t>(done));) {
    done = payload.size();
    if (done == size) return true;
    payload.resize(std::min(size, done + piece));
  }
  return false;
}

} // namespace

TraceReader::TraceReader(const Path& file, char fill) : fill_(fill) {
  if (std::filesystem::is_regular_file(file)) file_.open(file, std::ios::binary);
  if (!file_.is_open()) throw damaged();
}

Place TraceReader::resolve(std::uint64_t address) const {
  const auto above = allocations_.upper_bound(address);
  if (above == allocations_.begin()) return {};
  const std::shared_ptr<Allocation>& below = std::prev(above)->second;
  return address - below->address <= below->size ? Place{below, address - below->address} : Place();
}

const std::string& TraceReader::bytesOf(Allocation& allocation) const {
  allocation.bytes.resize(allocation.size, fill_);
  return allocation.bytes;
}

TracedLaunch TraceReader::launchInRecord() const {
  TracedLaunch launch;
  const std::size_t end = payload_.find('\0', sizeof launch.shape);
  if (end == std::string::npos) throw damaged();
  std::memcpy(&launch.shape, payload_.data(), sizeof launch.shape);
  launch.symbol = payload_.substr(sizeof launch.shape, end - sizeof launch.shape);
  launch.arguments = payload_.substr(end + 1);
  return launch;
}

void TraceReader::applyWrite() {
  const auto [allocation, start] = resolve(record_.address);
  if (!allocation || payload_.size() > allocation->size - start) throw damaged();
  bytesOf(*allocation);
  payload_.copy(&allocation->bytes[start], payload_.size());
  ++allocation->version;

  std::set<std::size_t>& offsets = allocation->addressOffsets;
  offsets.erase(offsets.lower_bound(start), offsets.lower_bound(start + payload_.size()));
  const std::uint64_t lowest = allocations_.begin()->first;
  const std::uint64_t span = allocations_.rbegin()->first + allocations_.rbegin()->second->size - lowest;
  for (std::uint64_t offset = 0, word = 0; offset + sizeof word <= payload_.size(); offset += sizeof word) {
    std::memcpy(&word, &payload_[offset], sizeof word);
    if (word - lowest <= span && resolve(word).allocation) offsets.insert(start + offset);
  }
}

void TraceReader::applyCopy() {
  const Place source = resolve(record_.address);
  if (payload_.size() == record_.amount) return copies.push_back({source, payload_});
  if (!source.allocation || record_.amount > source.allocation->size - source.offset) throw damaged();
  copies.push_back({source, bytesOf(*source.allocation).substr(source.offset, record_.amount)});
}

void TraceReader::apply() {
  switch (record_.kind) {
  case Kind::Allocate: {
    if (record_.amount > maxTraceBytes) throw damaged();
    const auto allocation =
        std::make_shared<Allocation>(Allocation{allocationsMade_++, record_.address, record_.amount, payload_});
    allocations_[record_.address] = allocationsByNumber[allocation->number] = allocation;
    if (!payload_.empty()) variables[variableName(payload_)] = allocation;
    break;
  }
  case Kind::Free:
    if (const auto freed = allocations_.extract(record_.address)) {
      allocationsByNumber.erase(freed.mapped()->number);
      variables.erase(variableName(freed.mapped()->symbol));
    }
    break;
  case Kind::Write: applyWrite(); break;
  case Kind::OtherLaunch: ++otherLaunches[launchInRecord().symbol]; break;
  case Kind::Copy: applyCopy(); break;
  case Kind::Counts: {
    const std::size_t end = payload_.find('\0');
    counts[payload_.substr(0, end)] = parseCounts(std::string_view(payload_).substr(end + 1));
    break;
  }
  case Kind::Span:
    spans.push_back({payload_, static_cast<double>(record_.address) / 1e6, static_cast<double>(record_.amount) / 1e6});
    break;
  case Kind::Overflow:
    throw Error(fmt::format("the program changes more than {} GiB of device memory, which is more than is captured",
                            maxTraceBytes >> 30),
                "Give it a smaller problem after --, or use --kernels-only.");
  case Kind::Launch:
  case Kind::Finish: break;
  }
}

bool TraceReader::advanceTo(Kind kind) {
  // A program that was killed may have left half a record.
  while (file_.read(reinterpret_cast<char*>(&record_), sizeof record_)) {
    if (record_.payloadBytes > maxTraceBytes) throw damaged();
    if (!readPayload(file_, record_.payloadBytes, payload_)) break;
    apply();
    if (record_.kind == kind) return true;
  }
  return false;
}

std::optional<TracedLaunch> TraceReader::nextLaunch() {
  return advanceTo(Kind::Launch) ? std::optional(launchInRecord()) : std::nullopt;
}

bool TraceReader::finishLaunch() { return advanceTo(Kind::Finish) && record_.amount == 0; }

void TraceReader::readToEnd() {
  while (advanceTo(Kind::Launch)) copies.clear();
}

} // namespace crosslane
