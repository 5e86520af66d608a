"""A job, from a file or a dict."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scrapefit.errors import JobError
from scrapefit.job.job import Job
from scrapefit.job.loading.validate import validated
from scrapefit.job.loading.yaml_file import YamlFile

JobSource = str | os.PathLike[str] | Mapping[str, Any] | Job


def is_job_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and str(source).lower().endswith((".yaml", ".yml"))


def load_job(source: JobSource) -> Job:
    if isinstance(source, Job):
        return source
    if isinstance(source, Mapping):
        return validated(Job, source)
    if not isinstance(source, str | os.PathLike):
        raise JobError(f"A job is the path of a YAML file, or a dict; this is a {type(source).__name__}.")
    return job_in(YamlFile(Path(source)))


def job_in(file: YamlFile) -> Job:
    if not isinstance(file.data, dict):
        raise JobError(f"{file.path}:1: a job is a block of `key: value` lines, such as `url:` and `table:`.")
    job = validated(Job, file.data, file)
    job._path = file.path
    return job
