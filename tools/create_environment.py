"""Creates the conda environment with py-rattler, for machines without micromamba, mamba or conda.

Usage: create_environment.py environment.yml PREFIX
"""

from __future__ import annotations

import asyncio
import re
import sys
from pathlib import Path

from rattler import MatchSpec, VirtualPackage, install, solve


async def create(specification: Path, prefix: Path) -> None:
    text = specification.read_text()
    (listed,) = re.findall(r"^channels: \[(.*), nodefaults]", text, flags=re.MULTILINE)
    lines = re.findall(r"^  - (\S+)", text, flags=re.MULTILINE)
    packages = [MatchSpec(line, strict=False) for line in lines]
    records = await solve(listed.split(", "), packages, virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(create(Path(sys.argv[1]), Path(sys.argv[2])))
