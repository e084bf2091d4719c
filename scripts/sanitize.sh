#!/bin/sh
# Runs a command, and every process that it starts, on an addon built with the sanitizers. Needs Linux and GCC.
set -eu
npx cmake-js compile --cxx g++ --out build/sanitize/build --parallel "$(getconf _NPROCESSORS_ONLN)" --log-level warn >&2
# node-gyp-build looks here instead of in the package.
export ADTOPIC_PREBUILD="$PWD/build/sanitize"
# Node itself is not built with them. Their runtime must load first, and find C++'s exceptions already there.
LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)"
export LD_PRELOAD
# Node frees little before it exits.
export ASAN_OPTIONS=detect_leaks=0:abort_on_error=1 UBSAN_OPTIONS=print_stacktrace=1:abort_on_error=1
exec "$@"
