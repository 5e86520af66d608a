"""Job files as pytest tests: one for each page and field."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import yaml

from scrapefit.author.fixtures.folder import EXPECTED
from scrapefit.errors import Error
from scrapefit.job.loading.load import is_job_file
from scrapefit.pipeline.fixtures import check_job

_JOB_KEYS = frozenset({"url", "sitemap", "sources", "table", "rows", "fields"})


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Other YAML files are left alone."""
    if is_job_file(file_path) and not file_path.name.endswith(EXPECTED) and _JOB_KEYS & _top_keys(file_path):
        return JobFile.from_parent(parent, path=file_path)
    return None


def _top_keys(path: Path) -> set[str]:
    """A job that YAML cannot read must fail its test, so there the words that begin a line stand in."""
    try:
        root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        return set(re.findall(r"""^[{"']*(\w+)["']? *:""", text, re.MULTILINE))
    return {str(key.value) for key, _ in root.value} if isinstance(root, yaml.MappingNode) else set()


class JobFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            report = check_job(self.path)
        except Error as error:
            yield JobItem.from_parent(self, name="job", problems=[str(error)])
            return
        for verdict in report.verdicts:
            yield JobItem.from_parent(self, name=f"{verdict.page}[{verdict.subject}]", problems=verdict.problems)
        if not report.verdicts:
            item = JobItem.from_parent(self, name="job", problems=[])
            item.add_marker(pytest.mark.skip(reason="the job has no fixtures"))
            yield item


class JobItem(pytest.Item):
    def __init__(self, *, problems: list[str], **options: Any) -> None:
        super().__init__(**options)
        self._problems = problems

    def runtest(self) -> None:
        if self._problems:
            pytest.fail("\n".join(self._problems[:50]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"
