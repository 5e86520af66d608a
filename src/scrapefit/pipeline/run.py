"""The whole job: crawl, then train."""

from typing import TYPE_CHECKING, Any

from scrapefit.crawler.options import CrawlOptions
from scrapefit.errors import JobError
from scrapefit.job.load import JobSource, load_job
from scrapefit.pipeline.crawl.run_crawl import Folder, accepted, run_crawl

if TYPE_CHECKING:
    from scrapefit.dataset.dataset import Dataset
    from scrapefit.job.model import ModelSettings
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
) -> "Result":
    """Crawl the job and train its `model`. The rows are in the result's `.data`. The options are `crawl`'s."""
    loaded = load_job(job)
    if loaded.model is None:
        raise JobError("The job has no `model` block. Add one with a `target`, or call scrapefit.crawl for the rows.")
    options = CrawlOptions(offline=offline, fresh=fresh, limit=limit, workers=workers, scheduler=scheduler)
    dataset = accepted(run_crawl(loaded, out, options)).dataset
    return trained(dataset, loaded.model, None if limit else out)


def trained(dataset: "Dataset", settings: "ModelSettings", out: Folder) -> "Result":
    from scrapefit.pipeline.train import fit

    result = fit(dataset, settings)
    if out is not None:
        result.save(out)
    return result
