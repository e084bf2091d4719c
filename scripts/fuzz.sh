#!/bin/sh
# Fuzzes one target under the sanitizers: fuzz.sh model|addon|searcher [SECONDS]
set -eu
seconds="${2:-1200}"
if [ "${1:?name a target: model, addon or searcher}" = searcher ]; then
  cmake -B build/fuzz -D CMAKE_BUILD_TYPE=Release -D CMAKE_CXX_COMPILER=clang++
  cmake --build build/fuzz
  cd build/fuzz
  mkdir -p corpus
  exec ./fuzz-searcher corpus -max_total_time="$seconds" -max_len=512 -timeout=60
fi
exec scripts/sanitize.sh node test/fuzz/run.js "$1" --seconds "$seconds"
