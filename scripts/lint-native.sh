#!/bin/sh
# Checks the C++ for its format, then for warnings.
set -eu
headers="$(node -p 'path.join(process.execPath, "../../include/node")')"
find native test \( -name '*.cc' -o -name '*.h' \) -exec clang-format --dry-run --Werror {} +
find native test -name '*.cc' -print0 | xargs -0 -P "$(getconf _NPROCESSORS_ONLN)" -n 1 \
  "${CXX:-c++}" -std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Werror -DNAPI_VERSION=8 \
  -DNODE_ADDON_API_CPP_EXCEPTIONS_ALL -I native -isystem "$headers" -isystem node_modules/node-addon-api
