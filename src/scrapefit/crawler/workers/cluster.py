"""The executor that runs batches on a Dask cluster."""

import contextlib
import math
import time
import uuid
from concurrent.futures import BrokenExecutor, Future
from typing import Any

from scrapefit import extras
from scrapefit.crawler.workers.batch import Batch, Outcomes, Signal, run_batch
from scrapefit.errors import CrawlError
from scrapefit.version import VERSION

CONNECT_SECONDS = 5
WAIT_FOR_WORKERS_SECONDS = 30
_SIGNAL_SECONDS = 0.05


class ClusterExecutor:
    is_remote = True

    def __init__(self, scheduler: Any) -> None:
        """`scheduler` is an address, or a `distributed.Client`, which is left open."""
        extras.require("dask", needed_by="A cluster")
        import distributed

        self._owns_client = isinstance(scheduler, str)
        try:
            self._client = (
                distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
                if self._owns_client
                else scheduler
            )
        except (OSError, ValueError) as error:
            advice = "Start one with `dask scheduler`, and give its address as tcp://HOST:8786"
            raise CrawlError(f"No Dask scheduler answers at {scheduler}. {advice}.") from error
        self._running: set[Any] = set()
        self._threads = 0
        self._counted_at = -math.inf
        self._had_workers_at = time.monotonic()
        try:
            self._check_workers()
        except CrawlError:
            self.close()
            raise

    @property
    def capacity(self) -> int:
        now = time.monotonic()
        if now - self._counted_at > 1:
            if self._client.status != "running":
                raise CrawlError("The Dask scheduler was lost. Run the job again to resume.")
            with contextlib.suppress(OSError):
                self._threads, self._counted_at = sum(self._client.nthreads().values()), now
            if self._threads:
                self._had_workers_at = now
        if now - self._had_workers_at > WAIT_FOR_WORKERS_SECONDS:
            raise CrawlError("The Dask cluster has no workers. Start some with `dask worker ADDRESS`, and run again.")
        return self._threads

    def submit(self, batch: Batch) -> Future[Outcomes]:
        from distributed import KilledWorker

        result: Future[Outcomes] = Future()

        def pass_on(remote: Any) -> None:
            try:
                result.set_result(remote.result())
            except BaseException as error:
                is_lost = remote.cancelled() or isinstance(error, KilledWorker | OSError)
                result.set_exception(BrokenExecutor() if is_lost else error)
            self._running.discard(remote)

        # Wrapped, so that Dask does not search the batch for tasks of its own.
        remote = self._client.submit(_RemoteBatch(batch), key=f"scrapefit-batch-{uuid.uuid4().hex}")
        self._running.add(remote)
        remote.add_done_callback(pass_on)
        return result

    def new_signal(self) -> Signal:
        return _SharedSignal(f"scrapefit-pause-{uuid.uuid4().hex}", self._client)

    def close(self) -> None:
        if self._running and self._client.status == "running":
            self._client.cancel(list(self._running))
        if self._owns_client:
            self._client.close()

    def _check_workers(self) -> None:
        advice = f"Every Dask worker needs scrapefit {VERSION} installed."
        try:
            versions = set(self._client.run(_version).values())
        except Exception as error:
            raise CrawlError(f"{advice} One said: {error}") from error
        if versions - {VERSION}:
            raise CrawlError(f"{advice} They have {', '.join(sorted(versions))}.")


class _SharedSignal:
    """A Dask event. Looking at it is a call to the scheduler, so an answer is trusted for a moment."""

    def __init__(self, name: str, client: Any) -> None:
        from distributed import Event

        self.name = name
        self._event = Event(name, client)
        self._is_set, self._looked_at = False, -math.inf

    def set(self) -> None:
        self._is_set = True
        self._event.set()

    def is_set(self) -> bool:
        if not self._is_set and (now := time.monotonic()) - self._looked_at > _SIGNAL_SECONDS:
            self._looked_at = now
            if self._event.is_set():
                self._is_set = True
        return self._is_set


class _RemoteBatch:
    def __init__(self, batch: Batch) -> None:
        signal = batch.pause_signal
        self._batch = batch._replace(pause_signal=None)
        self._signal_name = signal.name if isinstance(signal, _SharedSignal) else None

    def __call__(self) -> Outcomes:
        from distributed import get_client

        signal = _SharedSignal(self._signal_name, get_client()) if self._signal_name else None
        return run_batch(self._batch._replace(pause_signal=signal))


def _version() -> str:
    return VERSION
