# shellcheck shell=bash
# Sourced by every command of ./dev and every stage of CI. All that it prints goes to standard error.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)

say() { echo "dev: $*" >&2; }

die() {
  say "$@"
  exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi
}

# need PACKAGE...: installs the Debian packages that are missing. On other systems it only notes them, and names them
# if the script then fails.
need() {
  if ! has apt-get || ! has dpkg-query; then
    unchecked_packages+=("$@")
    trap 'name_unchecked_packages $?' EXIT
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID -eq 0 ]] || has sudo || die "as root, run: apt-get install ${missing[*]}"
  say "installing Debian packages: ${missing[*]}"
  as_root apt-get update -qq </dev/null >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" \
    </dev/null >&2
}

name_unchecked_packages() {
  [[ $1 -eq 0 ]] || say "install what your system calls these Debian packages, then try again: ${unchecked_packages[*]}"
}

# need_headers [PACKAGE...]: also the compiler, and the libraries of which headers are enough.
# Debian 12's default Boost is older than 1.81.
need_headers() {
  local boost=libboost-dev
  if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then boost=libboost1.81-dev; fi
  need g++ "$boost" libfmt-dev libdlpack-dev libflatbuffers-dev "$@"
}

# What any build needs.
need_build_tools() {
  need_headers cmake ninja-build ccache pkg-config zlib1g-dev libarchive-dev libbz2-dev liblz4-dev liblzma-dev \
    libzstd-dev libdeflate-dev libcli11-dev catch2 tzdata
}

need_clang() { need clang-19 libclang-rt-19-dev llvm-19; }

# use_modules FOLDER: speeds up what Clang compiles through ccache, against libstdc++. See .ci/with-modules.
use_modules() {
  local headers header
  headers=$(clang++-19 -x c++ -M - <<<'#include <vector>' | tr ' ' '\n' | grep -E '/vector$')
  mkdir -p "$1"
  {
    echo 'module standard [system] {'
    for header in "${headers%/vector}"/*; do
      # These depend on macros or on another library, or left the standard with C++20.
      [[ ${header##*/} != @(*.*|cassert|execution|ccomplex|ciso646|cstdalign|cstdbool|ctgmath) ]] || continue
      [[ -d $header ]] || echo "  module \"${header##*/}\" { header \"$header\" export * }"
    done
    echo '}'
  } >"$1/standard.modulemap"
  export BRINE_MODULES=$1 CCACHE_PREFIX=$root/.ci/with-modules
}

# Rust 1.85 or later, with rustfmt and clippy: the toolchain on the PATH if it will do, or else Debian's.
need_rust() {
  need gcc libc6-dev pkg-config ca-certificates
  local minor
  minor=$(cargo --version 2>/dev/null | cut -d. -f2) || true
  if [[ ${minor:-0} -ge 85 ]] && cargo fmt --version &>/dev/null && cargo clippy --version &>/dev/null; then return; fi
  if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    need cargo-web rustc-web rustfmt-web rust-web-clippy # Debian 12's default Rust is too old
  else
    need cargo rustc rustfmt rust-clippy
  fi
  export PATH=/usr/bin:$PATH
}

# need_unpacked NAME ARCHITECTURE PACKAGE...: unpacks Debian packages into .cache/NAME, where no other build finds them.
need_unpacked() (
  local folder=$root/.cache/$1 package
  [[ ! -d $folder ]] || return 0
  local work=$folder.partial
  local apt=(apt-get -qq -o APT::Architecture="$2" -o APT::Architectures="$2"
    -o Dir::State::Lists="$work/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$work")
  say "unpacking Debian packages into ${folder#"$root/"}: ${*:3}"
  rm -rf "$work"
  mkdir -p "$work/lists/partial"
  cd "$work"
  "${apt[@]}" update </dev/null >&2
  "${apt[@]}" download "${@:3}" </dev/null >&2
  for package in *.deb; do dpkg-deb --extract "$package" unpacked; done
  mv unpacked "$folder"
  rm -rf "$work"
)

# need_python_packages NAME REQUIREMENT...: installs from PyPI into the virtual environment .cache/NAME.
need_python_packages() {
  local environment=$root/.cache/$1
  shift
  [[ ! -f $environment/installed || $(<"$environment/installed") != "$*" ]] || return 0
  need python3 python3-venv ca-certificates
  python3 -m venv --clear "$environment" >&2
  add_python_packages "${environment##*/}" "$@"
}

# need_conda_packages NAME PACKAGE...: installs from conda-forge into the environment .cache/NAME.
need_conda_packages() {
  local environment=$root/.cache/$1
  shift
  [[ ! -f $environment/created || $(<"$environment/created") != "$*" ]] || return 0
  has micromamba || die "install micromamba, which fetches these from conda-forge: $*"
  say "installing from conda-forge into ${environment#"$root/"}: $*"
  rm -rf "$environment"
  micromamba create --yes --quiet --prefix "$environment" --override-channels --channel conda-forge "$@" </dev/null >&2
  echo "$*" >"$environment/created"
}

# add_python_packages NAME REQUIREMENT...: installs from PyPI into the environment .cache/NAME, which exists.
add_python_packages() {
  local environment=$root/.cache/$1
  shift
  [[ ! -f $environment/installed || $(<"$environment/installed") != "$*" ]] || return 0
  say "installing Python packages into ${environment#"$root/"}: $*"
  "$environment/bin/python" -m pip install --quiet --disable-pip-version-check "$@" </dev/null >&2
  echo "$*" >"$environment/installed"
}

# Puts a Go that is new enough for bindings_c/go on the PATH. An older one fetches it, as a module, into .cache/go.
need_go() {
  need gcc libc6-dev pkg-config tzdata
  has go || need golang-go
  # Go's build cache sees neither brine.h nor what pkg-config says, so both become part of its key.
  CGO_CPPFLAGS=-DBRINE_CACHE_KEY=$(cat "$root/bindings_c/include/brine.h" - <<<"$root" | cksum | cut -d ' ' -f 1)
  export CGO_CPPFLAGS
  if go version | grep -qE 'go1\.(2[4-9]|[3-9][0-9])'; then return; fi
  need ca-certificates
  local toolchain
  toolchain=golang.org/toolchain@v0.0.1-go1.24.9.$(go env GOOS)-$(go env GOARCH)
  (cd / && GOMODCACHE=$root/.cache/go GOFLAGS=-modcacherw go mod download "$toolchain") </dev/null >&2
  export GOROOT=$root/.cache/go/$toolchain
  chmod -R +x "$GOROOT/bin" "$GOROOT/pkg/tool"
  PATH=$GOROOT/bin:$PATH
}

# configure PRESET [CMAKE OPTION...]
configure() { cmake -S "$root" --log-level=WARNING --preset "$@" </dev/null >&2; }

# build FOLDER [CMAKE OPTION...]
build() { cmake --build "$root/$1" --parallel "$jobs" "${@:2}" </dev/null >&2; }

# build_release [CMAKE OPTION...]: keeps the settings of a build/ that is already configured.
build_release() {
  need_build_tools
  [[ -f $root/build/build.ninja || -f $root/build/Makefile ]] || configure release --fresh
  build build "$@"
}

# use_prefix PREFIX: has pkg-config, CMake and the loader find the brine that is installed there, and Cargo use it.
use_prefix() { export PKG_CONFIG_PATH=$1/lib/pkgconfig CMAKE_PREFIX_PATH=$1 LD_LIBRARY_PATH=$1/lib BRINE_NO_BUNDLE=1; }

# Installs the optimised build into build/prefix, and uses it from there.
install_release() {
  build_release --target brine_cli_documents brine_c brine_c_static
  cmake --install "$root/build" --prefix "$root/build/prefix" >/dev/null
  use_prefix "$root/build/prefix"
}

# run_tests FOLDER [CTEST OPTION...]
run_tests() { ctest --test-dir "$root/$1" --parallel "$jobs" --output-on-failure --no-tests=error "${@:2}"; }

# project_files PATTERN...: prints the matching files that Git does not ignore, each ended by a NUL.
project_files() { git -C "$root" ls-files -z --cached --others --exclude-standard -- "$@"; }
