#!/usr/bin/env bash
# usage: tidy_device_code.sh CLANG_TIDY FILE. For CUDA, HIP and support headers, which the build does not compile.
set -euo pipefail
tidy=$1 file=$2

# place TOOL: where `crosslane doctor` finds it.
place() { build/bin/crosslane doctor | sed -n "s/^  $1 \+[0-9.]\+, \([^,]*\).*/\1/p"; }

if [[ $file == *.cu || $file == *.cuh ]]; then
  nvcc=$(place nvcc)
  cuda=${nvcc%/bin/nvcc}
  flags=(-x cuda --cuda-path="$cuda" --offload-arch=sm_90 -isystem "$cuda/include/cccl")
else
  flags=(-x hip --rocm-path="$(place 'HIP headers')" --offload-arch=gfx942 -D__AMDGCN_WAVEFRONT_SIZE=64
    -include hip/hip_runtime.h)
fi
# The check takes every __shared__ variable for one that is initialised at run time.
exec "$tidy" --config-file .clang-tidy --checks=-bugprone-dynamic-static-initializers --quiet "$file" -- \
  "${flags[@]}" --cuda-device-only -std=c++20 -w -I .
