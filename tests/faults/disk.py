"""A real disk of a few megabytes, which only this test's commands see."""

import contextlib
import errno
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest


class Disk:
    """A tmpfs in a mount namespace. Commands find it as `disk`, and the test at `path`."""

    def __init__(self, holder):
        self.enter = ["nsenter", "--preserve-credentials", "-U", "-m", "-t", str(holder)]
        self.point = Path("disk").resolve()
        self.path = Path(f"/proc/{holder}/root{self.point}")

    def fill(self, but=0):
        """Leaves `but` bytes free."""
        with (self.path / "ballast").open("ab", buffering=0) as ballast:
            with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
                while True:
                    ballast.write(bytes(1 << 20))
            ballast.truncate(ballast.tell() - but)

    def make_room(self):
        (self.path / "ballast").unlink()

    def make_read_only(self):
        subprocess.run([*self.enter, "mount", "-o", "remount,bind,ro", self.point], check=True)


@contextlib.contextmanager
def mounted(monkeypatch):
    Path("disk").mkdir()
    script = "unshare -Urm sh -c 'mount -t tmpfs -o size=16m tmpfs disk && echo $$ && exec cat'"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    outside = {"PATH": os.environ["PATH"] + ":/usr/bin:/bin"}
    with subprocess.Popen(script, shell=True, env=outside, **pipes) as holder:
        pid = holder.stdout.readline()
        if not pid:
            pytest.skip("this machine allows no private mount namespace")
        disk = Disk(int(pid))
        program = shlex.quote(shutil.which("leanwatt"))
        shim = Path("bin/leanwatt")
        shim.parent.mkdir()
        shim.write_text(f'#!/bin/sh\nexec {" ".join(disk.enter)} env -C "$PWD" {program} "$@"\n')
        shim.chmod(0o755)
        monkeypatch.setenv("PATH", str(shim.parent.resolve()), prepend=":")
        yield disk
