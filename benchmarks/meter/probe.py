"""One meter in a fresh interpreter: `probe.py METER SPANS SLEEP` prints what it took, as JSON.

Each of the spans holds a sleep of that many seconds. With no numbers, it waits for stdin to end.

It imports nothing that a meter would need, so that each one pays for its own imports.
"""

import sys
import time


class Leanwatt:
    def load(self) -> None:
        import leanwatt

        self.lw = leanwatt

    def start(self) -> None:
        self.whole = self.lw.meter("whole", country="DEU").start()

    def span(self, work: float = 0) -> None:
        with self.lw.meter("span", country="DEU"):
            rest(work)

    def stop(self) -> None:
        self.whole.stop()


class CodeCarbon:
    """Offline, silent, and with a constant CPU model, which saves it a wait for a load sample."""

    def load(self) -> None:
        import codecarbon

        self.codecarbon = codecarbon

    def start(self) -> None:
        self.tracker = self.codecarbon.OfflineEmissionsTracker(
            country_iso_code="DEU", log_level="critical", force_mode_constant=True
        )
        self.tracker.start()

    def span(self, work: float = 0) -> None:
        self.tracker.start_task()
        rest(work)
        self.tracker.stop_task()

    def stop(self) -> None:
        self.tracker.stop()


class Zeus:
    """It has no model, so without RAPL or a GPU its windows hold only a time. It stores nothing."""

    def load(self) -> None:
        import zeus.monitor

        self.zeus = zeus.monitor

    def start(self) -> None:
        self.monitor = self.zeus.ZeusMonitor()
        self.monitor.begin_window("whole", sync_execution=False)

    def span(self, work: float = 0) -> None:
        self.monitor.begin_window("span", sync_execution=False)
        rest(work)
        self.monitor.end_window("span", sync_execution=False)

    def stop(self) -> None:
        self.monitor.end_window("whole", sync_execution=False)


slept = 0.0


def rest(seconds: float) -> None:
    global slept
    if seconds:
        before = time.perf_counter()
        time.sleep(seconds)
        slept += time.perf_counter() - before


def main(name: str, count: str = "", sleep: str = "0") -> None:
    meter = {"leanwatt": Leanwatt, "codecarbon": CodeCarbon, "zeus": Zeus}[name]()
    began = time.perf_counter()
    meter.load()
    loaded = time.perf_counter()
    meter.start()
    started = time.perf_counter()
    if not count:
        print(flush=True)
        sys.stdin.read()
    for _ in range(int(count or 0)):
        meter.span(float(sleep))
    spans = time.perf_counter() - started - slept
    meter.stop()
    print(f'{{"import": {loaded - began}, "start": {started - began}, "spans": {spans}}}')


if __name__ == "__main__":
    main(*sys.argv[1:])
