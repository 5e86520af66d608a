"""The job that is being edited. Its text is the truth, and is a valid job after every edit."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scrapefit.atomic import replacing
from scrapefit.author.repair import patch
from scrapefit.author.repair.patch import Key
from scrapefit.errors import JobError, UsageError
from scrapefit.job.job import Job
from scrapefit.job.loading.load import job_in
from scrapefit.job.loading.yaml_file import YamlFile


class ChangedOnDisk(UsageError):
    """Saving would overwrite what somebody else wrote."""


class JobFile:
    def __init__(self, path: Path, text: str, *, on_disk: str | None) -> None:
        """`on_disk` is the text that the file is known to have; None if the job does not come from it."""
        self.path, self.text = path, text
        self.job = self._checked()
        self._on_disk = on_disk
        self._earlier: list[str] = []

    @property
    def is_saved(self) -> bool:
        return self.text == self._on_disk

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @contextmanager
    def editing(self) -> Iterator[None]:
        """The edits inside are one step to undo. If they fail, or leave no valid job, none of them is kept."""
        text, job = self.text, self.job
        try:
            yield
            self.check()
        except Exception:
            self.text, self.job = text, job
            raise
        if self.text != text:
            self._earlier.append(text)

    def check(self) -> None:
        """Brings `job` up to date with the edits so far."""
        self.job = self._checked()

    def undo(self) -> None:
        if self._earlier:
            self.text = self._earlier.pop()
            self.check()

    def get(self, key: Key) -> Any:
        value: Any = YamlFile(self.path, self.text).data
        for step in key:
            value = value.get(step) if isinstance(value, dict) else None
        return value

    def set(self, key: Key, value: Any) -> None:
        self._take(patch.with_value(self.text, key, value), key)

    def set_selector(self, key: Key, css: str) -> None:
        """The rule's other keys stay."""
        self.set(patch.selector_key(self.text, key), css)

    def remove(self, key: Key) -> None:
        """A block that this leaves empty goes too."""
        if self.get(key) is None:
            return
        while len(key) > 1 and list(self.get(key[:-1])) == [key[-1]]:
            key = key[:-1]
        self._take(patch.without(self.text, key), key)

    def rename(self, key: Key, name: str) -> None:
        if self.get(key) is not None:
            self._take(patch.with_name(self.text, key, name), key[:-1])

    def save(self, *, overwrite: bool = False) -> None:
        if not overwrite and self.path.exists() and YamlFile(self.path).text != self._on_disk:
            cause = "has changed since it was opened" if self._on_disk else "is there already, and is another job"
            raise ChangedOnDisk(f"{self.path} {cause}.")
        with replacing(self.path.resolve()) as draft:
            draft.write_bytes(self.text.encode())
        self._on_disk = self.text

    def _checked(self) -> Job:
        job = job_in(YamlFile(self.path, self.text))
        if job.sources:
            raise JobError(
                f"{self.path}: `pick` edits one page block. Pick in a new job, and copy that into `sources`."
            )
        return job

    def _take(self, text: str, key: Key) -> None:
        """Unless the edit reaches beyond its key, as it does where YAML's anchors share a value."""
        try:
            is_confined = _all_but(key, self.path, text) == _all_but(key, self.path, self.text)
        except JobError:
            is_confined = False
        if not is_confined:
            raise UsageError(f"`{'.'.join(key)}` is shared through a YAML anchor; edit it in the file itself.")
        self.text = text


def _all_but(key: Key, path: Path, text: str) -> Any:
    def pruned(value: Any, rest: Key) -> Any:
        if not rest or not isinstance(value, dict):
            return {}
        inner = pruned(value.get(rest[0]), rest[1:])
        others = {name: each for name, each in value.items() if name != rest[0]}
        return others | {rest[0]: inner} if inner else others

    return pruned(YamlFile(path, text).data, key)
