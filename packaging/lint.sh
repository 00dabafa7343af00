#!/usr/bin/env bash
# Checks formatting, includes, ShellCheck, mypy and clang-tidy on every file, or on the folders named.
# --fix-format only reformats.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tool() { command -v "$1-22" || echo "$1"; }

format=(--dry-run --Werror)
if [[ ${1:-} == --fix-format ]]; then
  format=(-i)
  shift
fi
(($#)) || set -- app core packaging plugins resources tests views
folders=("$@")

# files EXTENSIONS [FIND_ARGS]
files() { find "${folders[@]}" -regextype egrep -regex ".*\\.($1)" "${@:2}" -print0; }

shown='resources/(examples|lessons)/.*'
files 'cpp|h|cu|cuh|hip' ! -regex "$shown" | xargs -0r "$(tool clang-format)" "${format[@]}"
# These are read in half a window, with instructions linked to each line.
files cu -regex "$shown" | xargs -0r "$(tool clang-format)" "${format[@]}" \
  --style='{BasedOnStyle: InheritParentConfig, ColumnLimit: 100, AllowShortFunctionsOnASingleLine: None}'
[[ ${format[0]} == -i ]] && exit

# forbid PATTERN FOLDER...
forbid() {
  if grep -rnE "^#include [\"<]($1)" "${@:2}"; then
    echo "these includes point the wrong way: see docs/architecture.md" >&2 && exit 1
  fi
}
forbid 'app/|tests/|plugins/' views core
forbid 'app/|tests/|views/' core plugins
forbid 'tests/|plugins/' app
forbid 'Q[A-Zt]' core/base core/ptx core/sim app/runner app/capture

files sh | xargs -0 shellcheck -x dev .ci/run
files py | xargs -0r -n 1 mypy --strict --no-error-summary --cache-dir build/mypy

# What the build compiles: a source, or the unity file that includes a folder's sources.
compiled_files() {
  local folder file patterns=()
  for folder in "${folders[@]}"; do patterns+=(-e "$PWD/$folder"); done
  sed -n 's/^  "file": "\(.*\)",\?$/\1/p' build/compile_commands.json | while read -r file; do
    if [[ $file == */Unity/* ]]; then cat "$file"; else echo "$file"; fi | grep -qF "${patterns[@]}" || continue
    printf '%s\0' "$file"
  done
}
compiled_files | xargs -0r -n 1 -P "$(nproc)" "$(tool clang-tidy)" -p build --config-file .clang-tidy --quiet

# Device code that ships, and the benchmark's. The tests' own is input: it is for nvcc, and often faulty on purpose.
headers=build/support_headers.hip
files h -path 'resources/support/*' | xargs -0r printf '#include "./%s"\n' >"$headers"
{ printf '%s\0' "$headers" && files 'cuh?' -regex "$shown|resources/compilers/.*|tests/bench/.*"; } |
  xargs -0 -n 1 -P "$(nproc)" packaging/tidy_device_code.sh "$(tool clang-tidy)"
