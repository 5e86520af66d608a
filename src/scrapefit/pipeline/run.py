"""The whole job: crawl, then train."""

from typing import TYPE_CHECKING, Any

from scrapefit.crawler.options import CrawlOptions
from scrapefit.errors import JobError
from scrapefit.job.loading.load import JobSource, load_job
from scrapefit.pipeline.crawl.run_crawl import Folder, crawling, require_passed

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
    """Crawl the job and train its `model`. The rows are in the result's `.data`. The options are `crawl`'s."""
    loaded = load_job(job)
    if loaded.model is None:
        raise JobError("The job has no `model` block. Add one with a `target`, or call scrapefit.crawl for the rows.")
    options = CrawlOptions(
        offline=offline, fresh=fresh, limit=limit, workers=workers, scheduler=scheduler, session=session
    )
    with crawling(loaded, out, options) as crawled:
        require_passed(crawled)
        return trained(crawled, loaded.model, save=not crawled.is_preview)


def trained(crawled: "Crawled", settings: "ModelSettings", *, save: bool = True) -> "Result":
    """The model's files join the dataset's, so that the folder gets both or neither."""
    from scrapefit.pipeline.result import write_result
    from scrapefit.pipeline.train import fit

    result = fit(crawled.dataset, settings)
    if save and crawled.update:
        write_result(result, crawled.update)
    return result
