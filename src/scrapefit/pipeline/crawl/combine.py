"""From each block's pages to one typed table: assemble, type, stack the sources, join."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scrapefit.crawler.checks import page_faults, remarks, rule_faults
from scrapefit.crawler.result import CrawlResult
from scrapefit.dataset.assemble import assemble
from scrapefit.dataset.batches.dataset import BatchedDataset
from scrapefit.dataset.combine.join import join
from scrapefit.dataset.combine.matches import Matches
from scrapefit.dataset.combine.sources import SOURCE, stack_sources
from scrapefit.dataset.stack import stacked
from scrapefit.dataset.steps.columns import rename
from scrapefit.dataset.steps.context import Context
from scrapefit.dataset.typing.decision import Origin
from scrapefit.errors import DataError
from scrapefit.job.combining import Join, Source
from scrapefit.job.job import DatasetSettings, Job
from scrapefit.job.parts import Part, parts_of
from scrapefit.job.rules import EVERY_COLUMN, TypeRule
from scrapefit.values.column_type import ColumnType


@dataclass(kw_only=True)
class Combined:
    """The table as far as it can be made."""

    dataset: BatchedDataset
    page_faults: list[str]
    data_faults: list[str]  # the first is what stopped it
    listing_columns: frozenset[str]  # those that need no followed page
    joins: list[Matches] = field(default_factory=list)


@dataclass(kw_only=True)
class _Block:
    part: Part
    dataset: BatchedDataset
    page_faults: list[str]
    data_fault: str | None
    listing_columns: frozenset[str]
    types: dict[str, ColumnType]  # what the next run's typing is to hold to


def combine(job: Job, results: list[CrawlResult], earlier: BatchedDataset | None, *, is_limited: bool) -> Combined:
    parts = parts_of(job)
    blocks = [_typed(part, result, _earlier_types(part, earlier)) for part, result in zip(parts, results, strict=True)]
    ours = [block for block in blocks if not isinstance(block.part.block, Join)]
    combined = Combined(
        dataset=ours[0].dataset,
        page_faults=[block.part.named(fault) for block in blocks for fault in block.page_faults],
        data_faults=[block.part.named(block.data_fault) for block in blocks if block.data_fault],
        listing_columns=_listing_columns(ours),
    )
    if job.sources:
        _stack(combined, ours)
    for block in blocks[len(ours) :]:
        if combined.dataset.row_count and not combined.data_faults:
            _join(combined, block, is_limited=is_limited)

    # A history's own types do not say how a source was written, nor what a query was given.
    needs_own_types = job.dataset.keeps_history and (job.sources or job.join or job.dataset.sql)
    as_read = {block.part.folder: block.types for block in blocks} if needs_own_types else {}
    combined.dataset = replace(combined.dataset, schema=replace(combined.dataset.schema, as_read=as_read))
    return combined


def _typed(part: Part, result: CrawlResult, earlier_types: Mapping[str, ColumnType]) -> _Block:
    job = part.job
    assembly = assemble(job.levels, result.pages_by_level, result.lost_branches)
    faults = [*page_faults(result, job.expect), *rule_faults(job, result, assembly.fills)]
    origins = dict(assembly.origins)
    for name, kind in earlier_types.items():  # a regex's groups have no origin yet
        origins[name] = origins.get(name, Origin())._replace(earlier=kind)
    try:
        dataset, data_fault = BatchedDataset.from_rows(assembly.rows, assembly.type_rules, origins), None
    except DataError as error:
        dataset, data_fault = BatchedDataset.from_rows(assembly.rows, {EVERY_COLUMN: TypeRule(type="text")}), str(error)

    filled = set(dataset.filled_columns)
    return _Block(
        part=part,
        dataset=replace(dataset, notes=[part.named(note) for note in (*remarks(job, result), *dataset.notes)]),
        page_faults=faults,
        data_fault=data_fault,
        listing_columns=assembly.listing_columns,
        types={**earlier_types, **{name: kind for name, kind in dataset.schema.types.items() if name in filled}},
    )


def _earlier_types(part: Part, earlier: BatchedDataset | None) -> dict[str, ColumnType]:
    """Typing holds to the history's types. It knows a column by its name on the page, before any step."""
    if earlier is None:
        return {}
    filled, schema, renames = set(earlier.filled_columns), earlier.schema, part.job.dataset.rename
    if schema.as_read or part.key:
        return schema.as_read.get(part.folder, {})
    types = {}
    for page_name in [*renames, *schema.in_place, *earlier.columns]:
        name = renames.get(page_name, page_name)
        stored = schema.in_place.get(name, name)
        if stored in filled and stored in schema.types:
            types[page_name] = schema.types[stored]
    return types


def _listing_columns(blocks: list[_Block]) -> frozenset[str]:
    """Not one that any source takes from a followed page."""
    listed, followed = set(), set()
    for block in blocks:
        source = block.part.block
        renames = source.rename if isinstance(source, Source) else {}
        listed |= {*block.listing_columns, *(renames.get(name, name) for name in block.listing_columns)}
        followed |= {renames.get(name, name) for name in block.dataset.columns if name not in block.listing_columns}
        if isinstance(source, Source):
            listed.add(SOURCE)
    return frozenset(listed - followed)


def _renamed(block: _Block) -> BatchedDataset:
    source = block.part.block
    assert isinstance(source, Source)
    if not block.dataset.row_count:  # then it has no columns either
        return block.dataset
    return rename(block.dataset, Context(settings=DatasetSettings(rename=source.rename), block=block.part.name))


def _stack(combined: Combined, sources: list[_Block]) -> None:
    try:
        combined.dataset = stack_sources({block.part.key[-1]: _renamed(block) for block in sources})
    except DataError as error:
        combined.data_faults.append(str(error))
        # So that the user can see what was had, each source gets columns of its own.
        combined.dataset = stacked({block.part.name: _prefixed(block) for block in sources})


def _prefixed(block: _Block) -> BatchedDataset:
    columns = {f"{block.part.key[-1]}.{name}": column for name, column in block.dataset.columns.items()}
    return replace(block.dataset, columns=columns)


def _join(combined: Combined, theirs: _Block, *, is_limited: bool) -> None:
    block, name = theirs.part.block, theirs.part.name
    assert isinstance(block, Join)
    try:
        combined.dataset, matches = join(combined.dataset, theirs.dataset, block, name=name)
    except DataError as error:
        combined.data_faults.append(str(error))
        return
    combined.joins.append(matches)
    if matches.is_failure and not is_limited:  # with a limit, their table may be cut short
        combined.data_faults.append(
            f"{matches.misses} So only {matches.matched_rows:,} of {matches.rows:,} rows were joined. "
            f"Check `{name}.on`, or respell the keys with `map` or `regex` under `types`."
        )
    elif matches.misses:
        combined.dataset = combined.dataset.with_notes(matches.misses)
