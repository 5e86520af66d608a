from collections import deque
from types import SimpleNamespace

import pytest

from scrapefit.crawler.frontier.slot import Slot
from scrapefit.crawler.http.throttle import Throttle
from scrapefit.crawler.workers.sizing import MOST_IN_FLIGHT, worker_batch_size


def batches_started(slot):
    """The pages of each batch that two idle workers are given."""
    workers, pages = SimpleNamespace(capacity=2, is_remote=False), []
    while size := worker_batch_size(slot, workers, running_batches=len(pages), pages_in_flight=sum(pages)):
        pages.append(size.pages)
        slot.busy_connections += size.connections
    return pages


def full_slot(**keys):
    return Slot(throttle=Throttle(interval=0), queue=deque(range(1000)), **keys)


@pytest.mark.parametrize("concurrency", [2, 16, 64])
def test_a_host_gets_one_batch_for_each_worker_within_what_a_crash_may_lose(concurrency):
    slot = full_slot(concurrency=concurrency)
    assert batches_started(slot) == [MOST_IN_FLIGHT // 2] * 2
    assert slot.free_connections == 0


def test_a_second_batch_of_local_pages_waits_for_each_worker():
    assert len(batches_started(full_slot(concurrency=4, is_local=True))) == 4
