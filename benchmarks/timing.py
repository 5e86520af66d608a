"""Ways of timing, and of printing what was timed."""

import contextlib
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import threading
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


def whole_process(*arguments, cwd=None, watch_children=False):
    """The seconds that a command takes, and the peak memory in MB. Adding up its children's costs some time."""
    peak, ended = 0, threading.Event()

    def watch():
        nonlocal peak
        while watch_children and not ended.wait(0.5):
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = psutil.Process(
            (child := subprocess.Popen(list(map(str, arguments)), cwd=cwd, stdout=log, stderr=log)).pid
        )
        threading.Thread(target=watch, daemon=True).start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        ended.set()
        if status:
            log.seek(0)
            raise RuntimeError(log.read().decode()[-2000:])
    # Sampling can miss a short peak; the system's own figure for the largest single process cannot.
    return seconds, max(peak, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)) / 1e6


def shown(seconds):
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def report(name, ours, peer_name=None, peer=None, note=""):
    beside = f"{peer_name:>24} {shown(peer):>10} {peer / ours:6.1f}x" if peer else ""
    print(f"{name:<52}{shown(ours):>10}{beside}  {note}".rstrip(), flush=True)
