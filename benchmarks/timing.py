"""Ways of timing, and of printing what was timed."""

import contextlib
import gc
import itertools
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import psutil

SCRAPEFIT = str(Path(sys.executable).with_name("scrapefit"))


def medians(*calls, seconds=3.0):
    """The median time of each call. They take turns, so that the machine's moods hit all alike."""
    times = [[] for _ in calls]
    end = time.perf_counter() + seconds
    with warnings.catch_warnings(action="ignore"):
        while len(times[0]) < 4 or time.perf_counter() < end:
            for call, taken in zip(calls, times, strict=True):
                gc.collect(0)
                began = time.perf_counter()
                call()
                taken.append(time.perf_counter() - began)
    return [statistics.median(taken[1:]) for taken in times]


def command(*arguments, cwd=None):
    """A call that runs this command to its end."""
    return lambda: subprocess.run(list(map(str, arguments)), cwd=cwd, check=True, capture_output=True)


def whole_process(*arguments, cwd=None, watch_memory=False):
    """The seconds that a command takes and, if asked, the peak MB of it and its children. Watching costs some time."""
    peak = 0
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, arguments)), cwd=cwd, stdout=log, stderr=log)
        for tick in itertools.count() if watch_memory else ():
            if process.poll() is not None:
                break
            with contextlib.suppress(psutil.Error):
                if tick % 50 == 0:
                    family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family if each.is_running()))
            time.sleep(0.02)
        if process.wait():
            log.seek(0)
            raise RuntimeError(log.read().decode()[-2000:])
        return time.perf_counter() - began, peak / 1e6


def shown(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def report(name, ours, peer_name=None, peer=None, note=""):
    beside = f"{peer_name:>24} {shown(peer):>10} {peer / ours:6.1f}x" if peer else ""
    print(f"{name:<52}{shown(ours):>10}{beside}  {note}".rstrip(), flush=True)
