"""The job: a page block, and the blocks that only the top level has."""

import hashlib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PrivateAttr, model_validator

from scrapefit.job.combining import Join, Source
from scrapefit.job.expression import Expression
from scrapefit.job.http import Http
from scrapefit.job.model import ModelSettings
from scrapefit.job.pages import PageBlock
from scrapefit.job.rules import FieldRule
from scrapefit.job.settings import Misplaced, OneOrMore, Settings, shorthand_for
from scrapefit.job.templates import names_in
from scrapefit.phrases import did_you_mean

Format = Literal["parquet", "csv", "xlsx", "jsonl", "sqlite"]

_HISTORY_COLUMNS = ("_at", "change", "column", "before", "after")


def _percent(given: Any) -> Any:
    return float(given[:-1]) / 100 if isinstance(given, str) and given.endswith("%") else given


Place = tuple[str | int, ...]  # of a block in the job
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_percent)]


class Database(Settings):
    url: str = Field(repr=False, description="An SQLAlchemy URL, such as postgresql://me:${PASSWORD}@host/shop.")
    table: str = Field(min_length=1)


class DatasetSettings(Settings):
    rename: dict[str, str] = Field(default_factory=dict)
    derive: dict[str, Expression] = Field(default_factory=dict)
    where: Expression | None = None
    unique: OneOrMore[str] = ()
    drop: OneOrMore[str] = ()
    sql: str | None = Field(None, description="One DuckDB query over the table `dataset`.")
    append: bool = False
    track: OneOrMore[str] = Field((), description="The columns that identify a row from run to run.")
    formats: OneOrMore[Format] = ("parquet", "csv")
    database: Database | None = None

    @property
    def keeps_history(self) -> bool:
        return self.append or bool(self.track)

    @model_validator(mode="after")
    def _keys_are_kept(self) -> Self:
        for name in self.unique:
            if self.append and name in self.drop:
                raise Misplaced("drop", f"`unique` needs {name!r} to know the rows that `append` keeps; take it out.")
        return self

    @model_validator(mode="after")
    def _rows_can_be_tracked(self) -> Self:
        if self.track and self.append:
            raise Misplaced("track", "it keeps each row once, and `append` keeps it once for each run; choose one.")
        for name in self.track:
            if name in self.drop:
                raise Misplaced("drop", f"`track` needs {name!r} to know a row again; take it out.")
            if name in _HISTORY_COLUMNS:
                raise Misplaced("track", f"the history has a column {name!r} of its own; `rename` this one.")
            if self.track.count(name) > 1:
                raise Misplaced("track", f"it names {name!r} twice.")
        return self


class Expect(Settings):
    rows: int = Field(1, ge=0, description="The fewest rows.")
    filled: dict[str, Share] = Field(default_factory=dict, description="The least share of rows that have a value.")
    failed: Share | None = Field(None, description="The share of pages that may fail.")
    shrink: Share = Field(0.5, description="The drop in rows allowed against the last good run.")
    total: Annotated[FieldRule | None, shorthand_for("css")] = Field(None, description="Where a page states its rows.")
    empty: OneOrMore[Annotated[str, Field(min_length=1)]] = Field(
        (), description="What the site says on a page that truly has nothing."
    )


class Job(PageBlock):
    """A scrapefit job: where to go, what to take, and what to learn from it."""

    sources: dict[str, Source] = Field(default_factory=dict, description="Named page blocks, in place of this one.")
    join: OneOrMore[Join] = Field((), description="Page blocks whose columns are added to the rows.")
    http: Http = Field(default_factory=Http)
    dataset: DatasetSettings = Field(default_factory=DatasetSettings)
    expect: Expect = Field(default_factory=Expect)
    model: ModelSettings | None = None
    fixtures: str | None = Field(None, description="The folder of saved pages that `scrapefit test` checks.")

    _path: Path | None = PrivateAttr(None)

    @property
    def path(self) -> Path | None:
        """The file that the job was read from, if any."""
        return self._path

    @property
    def name(self) -> str:
        return self._path.stem if self._path else "job"

    @property
    def folder(self) -> Path:
        """What the job's paths are relative to."""
        return self._path.resolve().parent if self._path else Path.cwd()

    @property
    def blocks(self) -> list[PageBlock]:
        """Every page block: the top one or the sources, those to join, and all that these follow."""
        return [level for block in (*(self.sources.values() or [self]), *self.join) for level in block.levels]

    def fingerprint(self, *, leaving_out: frozenset[str] = frozenset()) -> str:
        """The same for two jobs that say the same, however they are laid out. A key may be `dataset.formats`."""
        said = self.model_dump(exclude_defaults=True, exclude={"model", "fixtures", *leaving_out})
        for other in (*said.get("sources", {}).values(), *said.get("join", ())):
            for key in leaving_out:
                other.pop(key, None)
        for block, _, key in (path.partition(".") for path in leaving_out if "." in path):
            said.get(block, {}).pop(key, None)
            if said.get(block) == {}:
                del said[block]
        return hashlib.sha256(repr(said).encode()).hexdigest()[:16]

    def _check_address(self) -> None:
        if not self.sources:
            super()._check_address()
            return
        for name, field in PageBlock.model_fields.items():
            if name in self.model_fields_set:
                advice = "move it into each source that needs it"
                raise Misplaced(field.alias or name, f"`sources` stands in place of the top page block; {advice}.")

    @model_validator(mode="after")
    def _blocks_can_run(self) -> Self:
        places: dict[Place, PageBlock] = {(): self}
        places |= {("sources", name): source for name, source in self.sources.items()}
        places |= {("join", at): join for at, join in enumerate(self.join)}
        for place, block in places.items():
            _check_holes(block, place)
            _check_refresh(block, place, is_tracked=bool(self.dataset.track))
        return self


def _check_holes(block: PageBlock, place: Place) -> None:
    known: dict[str, object] = {}
    for depth, level in enumerate(block.levels):
        known.update(level.each)
        steps = [step.templates for step in level.submit]
        for key, written in (("url", level.addresses), ("form", level.form), ("submit", steps)):
            for name in names_in(written):
                if name not in known:
                    hint = did_you_mean(name, known) if known else "List its values under `each`."
                    raise Misplaced((*place, *["follow"] * depth, key), f"nothing gives {{{name}}} a value. {hint}")
        if level.table or level.pairs or not level.fields:
            break  # from here on, the columns are known only once pages are read
        known.update(dict.fromkeys([*level.fields, "_url"], ()))


def _check_refresh(block: PageBlock, place: Place, *, is_tracked: bool) -> None:
    for depth, level in enumerate(block.levels):
        key = (*place, *["follow"] * depth, "refresh")
        if level.refresh == "changed" and not depth:
            raise Misplaced(key, "only a `follow` block takes it.")
        if level.refresh == "changed" and not is_tracked:
            raise Misplaced(key, "`changed` needs `dataset.track`, to know a row again.")
