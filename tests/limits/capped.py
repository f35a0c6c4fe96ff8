"""Runs a command under caps on its memory and CPU time, past which the kernel ends it."""

import resource
import sys
import textwrap
from pathlib import Path
from subprocess import run

from tests.command import leanwatt

MIB = 1 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1024 * MIB, 1024 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def accepted(*arguments):
    return leanwatt(*arguments, preexec_fn=cap).stdout


def refused(*arguments):
    return leanwatt(*arguments, status=2, preexec_fn=cap).stderr


def program(*arguments, status=0):
    done = run(list(map(str, arguments)), capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == status, done.stderr
    return done


def python(code, status=0):
    code = "import leanwatt as lw\n" + textwrap.dedent(code)
    return program(sys.executable, "-c", code, status=status)


def sparse(name, start, size):
    """A file that is `start` and then zeros, which take no room on the disk."""
    with Path(name).open("wb") as file:
        file.write(start)
        file.truncate(size)
    return name
