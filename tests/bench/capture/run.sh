#!/usr/bin/env bash
# What capturing a whole program costs on sim:gfx942: processor seconds with and without it, and the trace's size.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
build=${CROSSLANE_BUILD:-$here/../../../build}
simulator=$build/lib/crosslane/simulator
job=$(mktemp -d)
trap 'rm -rf "$job"' EXIT

# The least of five runs.
seconds() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3 4 5; do { time "$@" >/dev/null; } 2>&1; done | awk '{print $1 + $2}' | sort -g | head -1
}

"$build/bin/crosslane" verify "$here/workloads.cu" --on sim:gfx942 --export-job "$job" -- workload >/dev/null 2>&1
capture() {
  rm -f "$job/port/trace"
  CROSSLANE_CAPTURE=$job/port CROSSLANE_CAPTURE_START=$PWD \
    LD_PRELOAD=$job/port/libcrosslane_capture.so "$job/port/program" "$1"
}
export LD_LIBRARY_PATH=$simulator
printf '%-10s %8s %9s %6s %10s\n' workload plain captured ratio 'trace, MiB'
for workload in multiply stencil stream once rows managed; do
  plain=$(seconds "$job/port/program" "$workload")
  captured=$(seconds capture "$workload")
  echo "$workload $plain $captured $(stat -c %s "$job/port/trace")" |
    awk '{printf "%-10s %8.2f %9.2f %6.1f %10.0f\n", $1, $2, $3, $3 / $2, $4 / 1048576}'
done
