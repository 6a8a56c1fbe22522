# shellcheck shell=bash
# Sourced by the stages of CI that use brine as other projects do, from a scratch folder outside the checkout.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../.ci/common.sh"

need_build_tools
need git pkg-config
need_clang

consumers=$root/tests/consumers
version=$(<"$root/VERSION")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Clang without optimisation is the quickest build, and relative paths let ccache serve the next scratch folder.
export CC="ccache clang-19" CXX="ccache clang++-19" CCACHE_BASEDIR=$scratch CCACHE_NOHASHDIR=1
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  "$@" </dev/null >"$scratch/log" 2>&1 || die "$(<"$scratch/log")"$'\n'"failed: $*"
}

# refuses WORDS COMMAND...: the command must fail, and say the words.
refuses() {
  local output
  if output=$("${@:2}" 2>&1); then die "this should have failed: ${*:2}"; fi
  [[ $(tr -s ' \n' ' ' <<<"$output") == *"$1"* ]] || die "$output"$'\n'"this should have said \"$1\": ${*:2}"
}

# new_app [CONSUMER]: enters a fresh folder that has the programs, and the build files of one consumer.
new_app() {
  say "consumer: ${1:-by hand}"
  cd "$scratch"
  rm -rf app
  mkdir app
  cp "$consumers"/*.{c,cpp} ${1:+-r "$consumers/$1/."} app
  cd app
}

# cmake_app [CMAKE OPTION...]
cmake_app() {
  quietly cmake -B build "$@"
  quietly cmake --build build
}

# lists_sample PROGRAM...: given docs/sample.pth, it must name each tensor.
lists_sample() {
  local listing name
  listing=$("$@" "$root/docs/sample.pth")
  while read -r name _; do
    [[ $listing == *"$name"* ]] || die "$listing"$'\n'"$* does not list $name"
  done <"$consumers/sample.txt"
}

is_static() { [[ $(file "$1") == *@(statically|static-pie)" linked"* ]] || die "$(file "$1") is not static"; }

core_works() { [[ $(build/core) == "$version [1, 'two']" ]] || die "the core's consumer printed: $(build/core)"; }

# CMake options under which only Boost and fmt can be found.
# shellcheck disable=SC2034  # used by the stages
only_boost_and_fmt=(-DCMAKE_DISABLE_FIND_PACKAGE_{ZLIB,LibArchive,PkgConfig,CLI11,Catch2}"=ON")

files_in() { (cd "$1" && find . ! -type d | sort); }

# Commits the working tree to a new repository, whose address becomes $url.
# shellcheck disable=SC2034  # used by the stages
publish() {
  url=file://$scratch/brine.git
  git init -q --bare --initial-branch=main "$scratch/brine.git"
  local git=(git -C "$root" --git-dir="$scratch/brine.git" --work-tree="$root")
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test@localhost commit -q --no-verify --no-gpg-sign -m "The working tree"
}

# Builds a program in each way that an installed brine offers. `use_prefix` says which installation.
use_installation() {
  new_app find_package
  cmake_app
  lists_sample build/list_cpp
  lists_sample build/list_c

  new_app find_package_c
  cmake_app -Dversion="$version" "${only_boost_and_fmt[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,fmt}=ON
  lists_sample build/list_c
  refuses 'compatible with requested version "999"' cmake -B build -Dversion=999
  refuses "no component 'nothing'" cmake -B build -Dversion= -Dalso=nothing
  refuses "'torch' needs CXX" cmake -B build -Dalso=torch

  new_app find_package_core
  cmake_app "${only_boost_and_fmt[@]}"
  core_works
}
