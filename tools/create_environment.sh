#!/usr/bin/env bash
# create_environment.sh SPEC PREFIX: installs a conda environment with whichever tool is at hand.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
spec=$1
prefix=$2

if command -v micromamba >/dev/null; then
  micromamba create --yes --prefix "$prefix" --file "$spec"
elif command -v mamba >/dev/null; then
  mamba env create --yes --prefix "$prefix" --file "$spec"
elif command -v conda >/dev/null; then
  conda env create --yes --prefix "$prefix" --file "$spec"
else
  tools=$root/.dev/rattler
  if python3 -m venv "$tools" 2>/dev/null; then
    "$tools/bin/python" -m pip install --quiet --target "$tools/site" --upgrade py-rattler==0.30.2
  else
    python3 -m pip install --quiet --target "$tools/site" --upgrade py-rattler==0.30.2
  fi
  PYTHONPATH=$tools/site python3 "$root/tools/create_environment.py" "$spec" "$prefix"
fi
