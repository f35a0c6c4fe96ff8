"""The folder in which an experiment keeps its data, its ledger and its finished steps."""

import argparse
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
INTERRUPTED = 130


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"it must be at least 1, not {text}")
    return int(text)


def command_line(description: str | None, sizes: Iterable[str]) -> argparse.ArgumentParser:
    """The options that all experiments share."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--size", choices=list(sizes), default="reduced", help="default: reduced")
    parser.add_argument("--out", type=Path, required=True, help="a folder; the same one resumes")
    parser.add_argument("--repeats", type=count, help="default: as the size says")
    return parser


class Workspace:
    """Runs leanwatt in `folder`. `design` says what the folder is for, and may never change."""

    def __init__(self, folder: Path, design: Json) -> None:
        if shutil.which("leanwatt") is None:
            sys.exit("leanwatt is not on PATH. In its repository, put ./dev exec first.")
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.folder = folder
        (folder / "steps").mkdir(parents=True, exist_ok=True)
        record = folder / "design.json"
        design = json.loads(json.dumps(design))
        if not record.exists():
            self.write("design.json", json.dumps(design, indent=2))
        stored = json.loads(record.read_text())
        if changed := [key for key in design | stored if stored.get(key) != design.get(key)]:
            sys.exit(f"{folder} holds a run with other {', '.join(changed)}. Give another --out.")

    def write(self, name: str, content: str | bytes) -> None:
        """Writes a file whole or not at all."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.folder / "partial"
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)

    def run(self, *arguments: object) -> None:
        """Runs one command, and ends the experiment if that fails or is interrupted."""
        command = ["leanwatt", *map(str, arguments)]
        print(f"\n$ {shlex.join(command)}", flush=True)
        environment = os.environ | {"LEANWATT_DIR": "ledger"}
        with subprocess.Popen(command, cwd=self.folder, env=environment) as process:
            try:
                status = process.wait()
            except KeyboardInterrupt:
                # Leaving this block waits for leanwatt, which stores what it has.
                process.terminate()
                status = INTERRUPTED
        if status != 0:
            print("The experiment has stopped. The same command resumes it.", file=sys.stderr)
            sys.exit(max(status, 1))

    def record(self, name: str, *arguments: object) -> Json:
        """Runs a command, and keeps its JSON as steps/NAME.json if it comes to its end."""
        self.run(*arguments, "--json", "steps/unfinished")
        (self.folder / "steps/unfinished").replace(self.folder / f"steps/{name}.json")
        return self.step(name)

    def step(self, name: str, *arguments: object) -> Json:
        """As `record`, unless the command has come to its end before."""
        result = self.folder / f"steps/{name}.json"
        return json.loads(result.read_text()) if result.exists() else self.record(name, *arguments)

    def summarise(self, tables: Iterable[list[list[str]]], footnote: str) -> None:
        """Prints tables, each headed by its first row, and keeps them in summary.md."""
        lines = []
        for header, *rows in tables:
            lines += [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
            lines.append("")
        text = "\n".join([*lines, footnote, ""])
        self.write("summary.md", text)
        print(f"\n{text}", end="", flush=True)
