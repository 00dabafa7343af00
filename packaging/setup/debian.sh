# shellcheck shell=bash disable=SC2154
# Debian's packages: installed from the machine's own suite, or fetched from another and only unpacked.

system_packages=(
  build-essential cmake ninja-build ccache git perl xz-utils
  clang-22 clang-tools-22 lld-22 libclang-22-dev llvm-22-dev libomp-22-dev clang-format-22 clang-tidy-22
  shellcheck mypy dpkg-dev file
  qt6-base-dev qt6-qpa-plugins qt6-svg-dev libqscintilla2-qt6-dev fonts-dejavu-core fonts-hack fonts-inter
  graphviz libcli11-dev libfmt-dev libgit2-dev nlohmann-json3-dev libgtest-dev libgmock-dev
)

os_release() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"'; }

is_supported_debian() { [[ $(os_release ID) == debian && $(os_release VERSION_ID) =~ ^1[23]$ ]]; }

has_packaged_highlighting() { [[ $(os_release VERSION_ID) != 12 ]]; }

apt_as_root() {
  if ((EUID == 0)); then
    DEBIAN_FRONTEND=noninteractive apt-get "$@"
  else
    command -v sudo >/dev/null || fail "sudo is missing. As root, run: apt-get $*"
    sudo DEBIAN_FRONTEND=noninteractive apt-get "$@"
  fi
}

install_system_packages() {
  local wanted=("${system_packages[@]}") installed missing=() package
  if has_packaged_highlighting; then
    wanted+=(libkf6syntaxhighlighting-dev qt6-svg-plugins)
  else
    wanted+=(extra-cmake-modules qt6-tools-dev qt6-tools-dev-tools qt6-l10n-tools)
  fi
  # For the tests of ssh devices. Installing it starts a server, which only a CI machine is there for.
  [[ -z ${CI:-} ]] || wanted+=(openssh-server)
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
  for package in "${wanted[@]}"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt: ${missing[*]}"
  apt_as_root update || say "some of this machine's apt sources did not answer"
  local options=()
  apt-cache show clang-22 >/dev/null 2>&1 || add_security_updates
  apt_as_root "${options[@]}" install --yes --no-install-recommends "${missing[@]}"
}

# LLVM 22 came to this release as a security update, and a bare system's sources lack those. They are added to the
# caller's apt options, for one installation only.
add_security_updates() {
  local mirror suite
  mirror=$(debian_mirror)
  suite=$(os_release VERSION_CODENAME)-security
  say "this machine's apt sources lack $suite, which has LLVM 22: using it for this installation"
  mkdir -p "$scratch"
  cp -rL /etc/apt/sources.list.d "$scratch/"
  echo "deb ${mirror%/}-security $suite main" >"$scratch/sources.list.d/crosslane.list"
  options=(-o Dir::Etc::SourceParts="$scratch/sources.list.d")
  apt_as_root "${options[@]}" update --error-on=any || fail "add $suite to the apt sources, and run this again"
}

# The mirror that this machine's apt sources give for its own release.
debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $(os_release VERSION_CODENAME)" \
    'Component: main' | sed -n 1p | grep . || apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' \
    'Label: Debian' | sed -n 1p | grep . || fail "this machine's apt sources name no Debian mirror"
}

# private_apt TOOL ARGS...: apt with a state of its own, so the system never learns of another suite.
# A testing suite's index expires in a week, which snapshots and slow mirrors outlast; its signature is still checked.
private_apt() {
  "$1" -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=/dev/null \
    -o Dir::Etc::Preferences=/dev/null -o Dir::Etc::PreferencesParts=/dev/null -o APT::Default-Release= \
    -o Dir::State::Lists="$scratch/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$scratch/cache" \
    -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::Check-Valid-Until=false -q "${@:2}"
}

# use_suite deb|deb-src SUITE COMPONENT...
use_suite() {
  local mirror
  mirror=$(debian_mirror)
  rm -rf "$scratch"
  mkdir -p "$scratch/lists/partial" "$scratch/cache/archives/partial" "$scratch/download"
  echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${*:2}" >"$scratch/sources.list"
  private_apt apt-get update --error-on=any >/dev/null
}

# unpack_packages PACKAGE...: unpacks them from the suite in use into $scratch/root.
unpack_packages() {
  local archive
  (cd "$scratch/download" && private_apt apt-get download "$@")
  for archive in "$scratch"/download/*.deb; do
    dpkg-deb --extract "$archive" "$scratch/root"
    rm "$archive"
  done
}
