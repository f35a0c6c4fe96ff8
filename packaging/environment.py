"""What conda and pip have recorded about the environment that leanwatt is built in."""

import functools
import importlib.metadata
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ENV = Path(sys.prefix)

# The packages whose code ends up inside our files, so that their licences must go along.
BUNDLED = """cli11 cpp-httplib eigen fmt libboost-headers nlohmann_json pcre2 sqlitecpp
    tomlplusplus"""
BUNDLED_FROM_PIP = "nanobind plotly"


@functools.cache
def records() -> dict[str, dict[str, Any]]:
    every = (json.loads(file.read_text()) for file in ENV.glob("conda-meta/*.json"))
    return {record["name"]: record for record in every}


def info_folder(package: str) -> Path:
    folder = Path(records()[package]["extracted_package_dir"], "info")
    if not folder.exists():
        sys.exit(f"dev: {folder} was cleaned out of conda's cache. Delete {ENV} and try again.")
    return folder


def gather_licences(folder: Path) -> Path:
    for name in BUNDLED.split():
        shutil.copytree(info_folder(name) / "licenses", folder / name)
    for name in BUNDLED_FROM_PIP.split():
        (record,) = (file for file in importlib.metadata.files(name) if file.name == "METADATA")
        shutil.copytree(record.locate().with_name("licenses"), folder / name)
    shutil.copy(ENV / "share/doc/pcre2/LICENCE.md", folder / "pcre2")  # its COPYING points here
    return folder


def requirements(programs: list[Path]) -> list[str]:
    """The packages whose libraries the programs load, in the versions that each says will do."""
    sonames = subprocess.check_output(["patchelf", "--print-needed", *programs], text=True).split()
    files = {f"lib/{soname}" for soname in sonames}
    found = []
    for name, record in sorted(records().items()):
        if files.isdisjoint(record["files"]):
            continue
        exports = info_folder(name) / "run_exports.json"
        stated = json.loads(exports.read_text()).get("weak") if exports.exists() else None
        found += stated or [f"{name} >={record['version']}"]
    # Its builds for other BLAS libraries have the same version. Those for CUDA will do.
    return [*found, "libtorch * *_mkl_*"]
