"""Builds leanwatt by each route, installs it outside the checkout, and runs check.py on it there.

This is `./dev package`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import zlib
from pathlib import Path

from environment import ENV, gather_licences, requirements

ROOT = Path(__file__).resolve().parents[1]
TREE = ROOT / "build/default"
DIST = ROOT / "dist"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

# As in CMakePresets.json, so that ccache has every object already.
SAME_COMPILER = {
    "CC": str(ENV / "bin/gcc"),
    "CXX": str(ENV / "bin/g++"),
    "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
    "CMAKE_ARGS": "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON",
}


def run(*command: str | Path, **variables: str) -> None:
    """Runs a tool of the environment, which must not see the package in the build tree."""
    environment = {**os.environ, "PYTHONPATH": "", "PIP_ROOT_USER_ACTION": "ignore", **variables}
    subprocess.run(command, check=True, env=environment, stdout=sys.stderr)


def build_tree() -> None:
    run(ROOT / "dev", "build", LEANWATT_ENV=str(ENV))


def check(python: Path, prefix: Path, *flags: str, **variables: str) -> None:
    """Runs check.py with nothing of the checkout, the environment or the user's settings."""
    with tempfile.TemporaryDirectory() as home:
        command = [python, shutil.copy(ROOT / "packaging/check.py", home), prefix, *flags]
        environment = {"PATH": os.defpath, "HOME": home, **variables}
        subprocess.run(command, check=True, cwd=home, env=environment)


def wheel(scratch: Path, python: Path) -> None:
    specification = ROOT / "packaging/wheel/libraries.yml"
    libraries = ROOT / f"build/wheel-libraries-{zlib.crc32(specification.read_bytes())}"
    if not (libraries / "lib/libpcre2-8.a").exists():
        run(ROOT / "tools/create_environment.sh", specification, libraries)
    settings = {
        "build-dir": "build/wheel",
        "cmake.define.LEANWATT_HEAVY": "OFF",
        "cmake.define.LEANWATT_PORTABLE": libraries,
        "cmake.define.LEANWATT_NOTICES": gather_licences(scratch / "bundled"),
    }
    options = ["--wheel", "--no-isolation", *(f"-C{key}={settings[key]}" for key in settings)]
    run("python", "-m", "build", *options, "--outdir", scratch, ROOT, **SAME_COMPILER)
    for old in DIST.glob("leanwatt-*.whl"):
        old.unlink()
    # There is nothing to repair: this checks each library and symbol version, and sets the tag.
    tag = ["--plat", "manylinux_2_28_x86_64", "--only-plat"]
    run("auditwheel", "repair", *tag, "--wheel-dir", DIST, *scratch.glob("*.whl"))
    (file,) = DIST.glob("leanwatt-*.whl")

    for name, base, options, flags in [
        ("plain", python, [], []),
        ("torch", ENV / "bin/python", ["--system-site-packages"], ["--beside-torch"]),
    ]:
        run(base, "-m", "venv", *options, scratch / name)
        run(scratch / name / "bin/pip", "install", "--quiet", "--no-index", file)
        check(scratch / name / "bin/python", scratch / name, *flags)


def conda_recipe(licences: Path) -> dict[str, object]:
    """Packs the tree that `./dev build` makes, so the package holds the code that was tested."""
    # rattler-build takes site-packages to be at the top, so the paths to lib are set here.
    script = """
        "$TOOLS/cmake" --install "$TREE" --prefix "$PREFIX" --strip
        "$TOOLS/patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' "$PREFIX"/bin/leanwatt*
        cd "$SP_DIR/leanwatt"
        "$TOOLS/patchelf" --force-rpath --set-rpath '$ORIGIN/../../..' *.so leanwatt-scribe
    """
    libraries = requirements(list(TREE.glob("bin/leanwatt*")))
    return {
        "package": {"name": PROJECT["name"], "version": PROJECT["version"]},
        "build": {
            "script": {"content": script, "env": {"TOOLS": str(ENV / "bin"), "TREE": str(TREE)}},
            "python": {"version_independent": True},
            "dynamic_linking": {"binary_relocation": False},
        },
        "requirements": {
            "host": ["python 3.12.*", "python-abi3"],
            "run": ["__glibc >=2.28", f"python {PROJECT['requires-python']}", *libraries],
        },
        "about": {
            "summary": PROJECT["description"],
            "license": PROJECT["license"],
            "license_file": f"{licences.name}/",
        },
    }


def conda(scratch: Path, python: Path) -> None:
    build_tree()
    licences = gather_licences(scratch / "recipe/licences")
    shutil.copy(ROOT / "LICENSE", licences)
    (scratch / "recipe/recipe.yaml").write_text(json.dumps(conda_recipe(licences), indent=2))
    output = ["--output-dir", scratch, "--package-format", "conda:9", "--no-include-recipe"]
    run("rattler-build", "build", "--recipe", scratch / "recipe", *output, "-c", "conda-forge")
    shutil.rmtree(DIST / "conda", ignore_errors=True)
    for subdir in ("linux-64", "noarch"):
        shutil.copytree(scratch / subdir, DIST / "conda" / subdir, copy_function=shutil.copyfile)

    channels = f"channels: [{(DIST / 'conda').as_uri()}, conda-forge, nodefaults]"
    (scratch / "environment.yml").write_text(f"{channels}\ndependencies:\n  - leanwatt\n")
    run(ROOT / "tools/create_environment.sh", scratch / "environment.yml", scratch / "env")
    check(scratch / "env/bin/python", scratch / "env", "--heavy")


def pip(scratch: Path, python: Path) -> None:
    """Installs the last commit, into a venv on the environment so as to leave that as it is."""
    run("python", "-m", "venv", scratch / "venv")
    (scratch / "tmp").mkdir()
    clones = {"TMPDIR": str(scratch / "tmp"), "CCACHE_BASEDIR": str(scratch / "tmp")}
    run(scratch / "venv/bin/pip", "install", f"git+{ROOT.as_uri()}", **SAME_COMPILER, **clones)
    check(scratch / "venv/bin/python", scratch / "venv", "--heavy")


def cmake(scratch: Path, python: Path) -> None:
    build_tree()
    prefix, example = scratch / "prefix", scratch / "example"
    run("cmake", "--install", TREE, "--prefix", prefix, "--strip")
    shutil.copytree(ROOT / "examples/cpp", example)
    run("cmake", "-GNinja", "-S", example, "-B", example / "build", f"-Dleanwatt_ROOT={prefix}")
    run("cmake", "--build", example / "build")
    site = sysconfig.get_path("platlib", vars={"platbase": str(prefix)})
    flags = ["--heavy", "--example", str(example / "build/tune_from_cpp")]
    check(ENV / "bin/python", prefix, *flags, PYTHONPATH=site)


ROUTES = {route.__name__: route for route in (wheel, conda, pip, cmake)}


def main() -> None:
    parser = argparse.ArgumentParser("./dev package", description=__doc__.splitlines()[0])
    parser.add_argument("routes", nargs="*", choices=ROUTES, help="the default is all of them")
    parser.add_argument(
        "--python", type=Path, default=sys.executable, help="the Python to try the wheel in"
    )
    arguments = parser.parse_args()
    for name in arguments.routes or ROUTES:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                ROUTES[name](Path(scratch), arguments.python)
            except subprocess.CalledProcessError as error:
                sys.exit(f"dev: the {name} route failed in {error.cmd[0]}. The cause is above.")
        print(f"dev: the {name} route works", file=sys.stderr)


if __name__ == "__main__":
    main()
