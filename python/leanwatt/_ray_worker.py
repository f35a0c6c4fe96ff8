"""What runs in each Ray actor: `_core.Agent`, and the thread and the folder that it needs."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import ray

from leanwatt import _core

# The most of an epoch's energy that goes unreported when its node dies.
_SECONDS_BETWEEN_BILLS = 2

_KEEP = "import sys; sys.path.append(sys.argv[1]); import _core; _core.keep()"
_REMOVE_ONCE_STDIN_CLOSES = 'exec 3<&0; { cat <&3; sleep 1; rm -rf -- "$0"; } >/dev/null 2>&1 &'


class Worker:
    """Trials run on a thread of their own, so that a long epoch's energy is reported meanwhile."""

    _agent: _core.Agent
    _reply: Future[bytes]

    def begin(self, call: bytes, work: list[Any], cpus: float) -> tuple[bytes, bool]:
        """The first call. `work` holds a reference to the function and its space."""
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        core = str(Path(_core.__file__).parent)
        _core.set_keeper_command([sys.executable, "-I", "-S", "-c", _KEEP, core])
        # Ray ends an actor with a signal, so another process has to clear up after it.
        scratch = tempfile.mkdtemp(prefix="leanwatt-worker-")
        self._janitor = subprocess.Popen(
            ["sh", "-c", _REMOVE_ONCE_STDIN_CLOSES, scratch],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        self._janitor.wait()
        here = ray.get_runtime_context().get_node_id()
        [node] = (node for node in ray.nodes() if node["NodeID"] == here)
        share = max(cpus, 0.1) / max(node["Resources"].get("CPU", 0), cpus, 1)
        function, space = ray.get(work[0])
        self._agent = _core.Agent(call, scratch, share, function, space)
        self._thread = ThreadPoolExecutor(1, "leanwatt-trial")
        return self.serve(call)

    def serve(self, call: bytes | None) -> tuple[bytes, bool]:
        """A reply, and whether it is the call's last. None goes on waiting for that."""
        if call is not None:
            self._reply = self._thread.submit(self._agent.serve, call)
        if wait([self._reply], _SECONDS_BETWEEN_BILLS).done:
            return self._reply.result(), True
        return self._agent.bill(), False
