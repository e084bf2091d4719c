#!/bin/sh
# Tests the recipe. Unless PYTHON names one with pyspark and pyarrow, micromamba installs them, with Java.
set -eu
cd "$(dirname "$0")"
export SPARK_LOCAL_IP=127.0.0.1 PYTHONDONTWRITEBYTECODE=1
if [ -n "${PYTHON:-}" ]; then
  PYSPARK_PYTHON="$PYTHON" exec "$PYTHON" test_adtopic_spark.py
fi
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/adtopic/spark"
[ -x "$prefix/bin/pyspark" ] ||
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    pyspark=4 pyarrow pandas openjdk=17
PYSPARK_PYTHON=python exec micromamba run --prefix "$prefix" python test_adtopic_spark.py
