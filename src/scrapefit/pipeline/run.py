"""The whole job: crawl, then train."""

from typing import TYPE_CHECKING, Any

from scrapefit.crawler.options import CrawlOptions
from scrapefit.job.loading.load import JobSource, load_job
from scrapefit.pipeline.crawl.run_crawl import TO_RETURN, Folder, crawling, require_passed

if TYPE_CHECKING:
    from scrapefit.job.model import ModelSettings
    from scrapefit.pipeline.crawl.finish import Crawled
    from scrapefit.pipeline.result import Result


def run(
    job: JobSource,
    out: Folder = None,
    *,
    offline: bool = False,
    fresh: bool = False,
    limit: int | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    session: Any = None,
) -> "Result":
    """Crawl the job and train its `model`, if it has one. The rows are in the result's `.data`.

    The options are `crawl`'s.
    """
    loaded = load_job(job)
    options = CrawlOptions(
        offline=offline, fresh=fresh, limit=limit, workers=workers, scheduler=scheduler, session=session
    )
    with crawling(loaded, out, options) as crawled:
        require_passed(crawled)
        if loaded.model is None:
            return _untrained(loaded.name, crawled)
        return trained(crawled, loaded.model, save=not crawled.is_preview)


def _untrained(name: str, crawled: "Crawled") -> "Result":
    from scrapefit.pipeline.crawl.report import write_crawl_report
    from scrapefit.pipeline.result import ResultWithoutModel

    if crawled.update and not crawled.is_preview:
        write_crawl_report(name, crawled)
    return ResultWithoutModel(crawled.batches.whole(TO_RETURN))


def trained(crawled: "Crawled", settings: "ModelSettings", *, save: bool = True) -> "Result":
    """The model's files join the dataset's, so that the folder gets both or neither."""
    from scrapefit.pipeline.result import write_result
    from scrapefit.pipeline.train import fit

    result = fit(crawled.dataset, settings)
    if save and crawled.update:
        write_result(result, crawled.update)
    return result
