"""How many pages go into a worker's batch, and how many of its host's connections it may use."""

import math
from typing import NamedTuple

from scrapefit.crawler.frontier.slot import Slot
from scrapefit.crawler.workers.batch import BATCH_SECONDS
from scrapefit.crawler.workers.executor import Executor

MOST_IN_FLIGHT = 96  # pages on this machine, which is the most that a crash can lose
_CLUSTER_BATCH = 128
_LOCAL_BATCH = 48
LOCAL_BATCHES = 2  # for each worker, so that one is waiting when it ends the other: no host sets a limit to them


class BatchSize(NamedTuple):
    pages: int
    connections: int


def worker_batch_size(slot: Slot, workers: Executor, *, running_batches: int, pages_in_flight: int) -> BatchSize | None:
    """None if the slot must wait for a running batch to end."""
    capacity = workers.capacity * LOCAL_BATCHES if slot.is_local else workers.capacity
    if running_batches >= capacity:
        return None
    if slot.has_rate:
        # Clocks differ between machines, so one batch at a time keeps the host's rate by itself.
        if slot.busy_connections:
            return None
        return BatchSize(pages=math.ceil(BATCH_SECONDS / slot.throttle.interval), connections=slot.concurrency)

    # The workers share the host's connections and its queue evenly. Each waits until its whole share is free.
    sharers = min(capacity, slot.concurrency)
    connections = min(math.ceil(slot.concurrency / sharers), slot.free_connections)
    if connections < slot.concurrency // sharers:
        return None
    if workers.is_remote:
        most_pages = _CLUSTER_BATCH
    elif slot.is_local:
        most_pages = _LOCAL_BATCH  # a crash loses none of these
    else:
        share = max(MOST_IN_FLIGHT // sharers, 1)
        most_pages = min(share, MOST_IN_FLIGHT - pages_in_flight)
        if most_pages < min(connections, share):
            return None
    pages = min(most_pages, max(connections, math.ceil(len(slot.queue) / sharers)))
    return BatchSize(pages=pages, connections=connections)
