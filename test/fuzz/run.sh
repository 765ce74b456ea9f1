#!/usr/bin/env bash
# Builds the fuzzers under ASan and UBSan, and runs each in turn. Needs clang with libFuzzer.
# Usage: [CXX=clang++] test/fuzz/run.sh [SECONDS [analyzer|log|segment|query]...]
# Corpora grow in build-fuzz/corpus/. An input that fails is saved in build-fuzz/, and is replayed by
# giving its path to the fuzzer.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
seconds=${1:-600}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- analyzer log segment query

CXX=${CXX:-clang++} cmake -S "$root" -B "$build" -G Ninja --log-level=error \
  -DROCKCHUCK_FUZZ=ON -DROCKCHUCK_TESTS=OFF -DROCKCHUCK_SANITIZE=address,undefined
cmake --build "$build"

for name; do
  corpus=$build/corpus/$name
  log=$build/$name.log
  mkdir -p "$corpus"
  if ! ROCKCHUCK_FUZZ_SEEDS=$corpus "$build/${name}_fuzzer" "$corpus" -max_total_time="$seconds" \
    -timeout=60 -artifact_prefix="$build/$name-" 2>"$log"; then
    tail -n 100 "$log"
    exit 1
  fi
  echo "$name: $(tail -n 1 "$log")"
done
