"""The page archive: one SQLite file of compressed pages, and the run that fetched each.

It stores no frontier. To resume, a crawl starts over and reads from here what its run has already fetched, which is
also how `--offline` works; so the two cannot drift apart from a plain run.
"""

from scrapefit.crawler.archive.record import Record
from scrapefit.crawler.archive.store import Archive

__all__ = ["Archive", "Record"]
