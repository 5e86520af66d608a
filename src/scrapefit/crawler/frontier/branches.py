"""The branches of a crawl, by number. There is one for each row that is followed, so they may be on disk."""

from scrapefit.crawler.spider.plan import Branch
from scrapefit.spill import Spill, Spool

_BYTES_PER_BRANCH = 600


class Branches:
    def __init__(self, spill: Spill) -> None:
        self._branches = Spool[Branch](spill, size_of=lambda _: _BYTES_PER_BRANCH)
        self._ids_by_hash: dict[int, int] = {}

    def __getitem__(self, branch_id: int) -> Branch:
        return self._branches[branch_id]

    def add(self, branch: Branch) -> tuple[int, bool]:
        """Its id, and whether it is new."""
        place = hash(branch)
        while (known := self._ids_by_hash.get(place)) is not None:
            if self._branches[known] == branch:
                return known, False
            place += 1
        self._ids_by_hash[place] = branch_id = len(self._branches)
        self._branches.append(branch)
        return branch_id, True
