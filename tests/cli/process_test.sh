#!/usr/bin/env bash
# What only a real process shows: pipes, failed writes, a limit on file size and a signal. Usage: process_test.sh BRINE
set -euo pipefail
brine=$1
tests=$(cd "$(dirname "$0")/.." && pwd)
sample=$tests/../docs/sample.pth
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/out"

fail() {
  echo "failed: $*" >&2
  exit 1
}

# expect STATUS WORDS COMMAND...: the command exits so, and says the words on standard error.
expect() {
  local status=0
  "${@:3}" 2>"$scratch/err" || status=$?
  [[ $status -eq $1 && $(<"$scratch/err") == *"$2"* ]] || fail "${*:3}: exit $status: $(<"$scratch/err")"
}

listing=$("$brine" ls "$sample")
[[ $listing == *state_dict.fc.weight*"410 parameters"* && $listing != *$'\e'* ]] || fail "ls printed: $listing"
[[ $("$brine" ls - < <(cat "$sample")) == "$listing" ]] || fail "a pipe lists something else"
expect 2 "--help" "$brine"
[[ ! -e /dev/full ]] || expect 1 "cannot write to standard output" "$brine" ls "$sample" >/dev/full

with_tiny_files() (
  ulimit -f 1
  exec "$@"
)
echo before >"$scratch/out/a.safetensors"
expect 1 "a.safetensors" with_tiny_files "$brine" convert "$sample" "$scratch/out/a.safetensors"
[[ $(ls -A "$scratch/out") == a.safetensors && $(<"$scratch/out/a.safetensors") == before ]] ||
  fail "a failed write left a trace"

# The output is a pipe that is read only after the signal, so the conversion cannot end before it.
{
  printf 'B\x00\x00\x10\x00'
  head -c 1048576 /dev/zero
  printf .
} >"$scratch/large.pkl"
mkfifo "$scratch/pipe.pkl"
"$brine" convert "$scratch/large.pkl" "$scratch/pipe.pkl" 2>"$scratch/err" &
converting=$!
{
  head -c 1 >/dev/null
  kill -TERM "$converting"
  cat >/dev/null
} <"$scratch/pipe.pkl"
status=0
wait "$converting" || status=$?
[[ $status -eq 143 && $(<"$scratch/err") == *interrupted* ]] || fail "after a signal: exit $status: $(<"$scratch/err")"
