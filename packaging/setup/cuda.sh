# shellcheck shell=bash disable=SC2154
# A CUDA toolkit and a disassembler that reads its output, for a machine that lacks either.

# The same order as core/toolchain/discovery.cpp.
system_nvcc() {
  local nvcc
  for nvcc in "${CUDA_HOME:-/none}/bin/nvcc" "${CUDA_PATH:-/none}/bin/nvcc" "$(command -v nvcc)" \
    /usr/local/cuda/bin/nvcc; do
    [[ -x $nvcc ]] && realpath "$nvcc" && return
  done
  return 1
}

unpack_conda_toolkit() { conda_unpack "$1" cuda-nvcc-impl cuda-cudart-dev cuda-nvdisasm cuda-cuobjdump; }

unpack_conda_disassembler() { conda_unpack "$1" cuda-nvdisasm cuda-cuobjdump; }

# unpack_debian_nvcc FOLDER SUITE RUNTIME. Debian spreads the toolkit over /usr; this gathers it into NVIDIA's own layout.
unpack_debian_nvcc() {
  local suite=$2
  say "unpacking NVIDIA's CUDA toolkit from Debian's $suite non-free (a 1 GB download, under NVIDIA's licence) into $1"
  use_suite deb "$suite" main non-free
  unpack_packages nvidia-cuda-toolkit nvidia-cuda-dev libcu++-dev libcub-dev libthrust-dev "$3"
  local usr=$scratch/root/usr
  mkdir -p "$1/bin" "$1/lib64" "$1/nvvm/bin"
  mv "$usr"/lib/*/{libcudart.so*,libcudadevrt.a} "$1/lib64/"
  mv "$usr/include" "$1/"
  mv "$usr"/bin/{cudafe++,cuobjdump,fatbinary,nvdisasm,nvlink,ptxas} "$usr"/lib/nvidia-cuda-toolkit/bin/{nvcc,crt} "$1/bin/"
  mv "$usr/lib/nvidia-cuda-toolkit/bin/cicc" "$1/nvvm/bin/"
  mv "$usr/lib/nvidia-cuda-toolkit/libdevice" "$1/nvvm/"
  cat >"$1/bin/nvcc.profile" <<'EOF'
TOP = $(_HERE_)/..
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(TOP)/nvvm/bin:$(_HERE_):
INCLUDES += "-I$(TOP)/include" $(_SPACE_)
LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib64"
EOF
  # glibc 2.41 declares these too, and the two must agree.
  if dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" ge 2.41; then
    sed -Ei 's/^(extern .* (sin|cos)pif?\((double|float) x\));/\1 __THROW;/' "$1/include/crt/math_functions.h"
  fi
}

# lend_gcc FOLDER SUITE VERSION PACKAGE...: nvcc reads the headers of no GCC after that version, so on a system with a
# newer one it gets its own.
lend_gcc() {
  (($(gcc -dumpversion) > $3)) || return 0
  use_suite deb "$2" main
  unpack_packages "${@:4}" "libgcc-$3-dev" "libstdc++-$3-dev"
  mv "$scratch/root/usr" "$1/gcc"
  ln -s "$(gcc -dumpmachine)-gcc-$3" "$1/gcc/bin/gcc"
  ln -s "$(gcc -dumpmachine)-g++-$3" "$1/gcc/bin/g++"
  # shellcheck disable=SC2016
  echo 'PATH += $(TOP)/gcc/bin:' >>"$1/bin/nvcc.profile"
}

unpack_debian_toolkit() {
  unpack_debian_nvcc "$1" trixie libcudart12
  lend_gcc "$1" trixie 13 {cpp,gcc,g++}-13-"$(gcc -dumpmachine | tr _ -)"
}

# CUDA 11.8 is the last with Kepler.
unpack_legacy_toolkit() {
  unpack_debian_nvcc "$1" bookworm libcudart11.0
  lend_gcc "$1" bookworm 11 {cpp,gcc,g++}-11
}

unpack_debian_disassembler() {
  say "unpacking nvdisasm and cuobjdump from Debian's trixie non-free (under NVIDIA's licence) into $1"
  use_suite deb trixie non-free
  unpack_packages nvidia-cuda-toolkit
  mkdir -p "$1/bin"
  mv "$scratch"/root/usr/bin/{cuobjdump,nvdisasm} "$1/bin/"
}

provide_cuda() {
  local origin=debian nvcc
  if has_micromamba; then origin=conda; fi
  if ! nvcc=$(system_nvcc); then
    provide cuda "unpack_${origin}_toolkit"
  elif ! (PATH=${nvcc%/*}:$PATH && command -v nvdisasm && command -v cuobjdump) >/dev/null; then
    provide cuda-disassembler "unpack_${origin}_disassembler"
  fi
}
