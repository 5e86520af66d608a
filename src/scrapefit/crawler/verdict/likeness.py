"""How a page compares with the good pages of its block and its site."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from scrapefit.crawler.verdict.evidence import Evidence
from scrapefit.page.look import LONGEST_NOTICE, Look, Name

_FEWEST_MARKS = 4  # of a page that has a layout to speak of
_KEPT_OF_LAYOUT = 0.2  # a page of the same site has this share of a good page's marks,
_KNOWN_OF_PAGE = 0.6  # or the good page has this share of its own
_ALIKE = 0.7
_LETTER = re.compile(r"[^\W\d_]")


class Example(NamedTuple):
    """A page that was found good."""

    evidence: Evidence
    was_moved: bool = False
    is_titled: bool = False  # after what was asked for
    content: frozenset[str] = frozenset()  # the places of what it says, but for its name and its site's layout

    @property
    def look(self) -> Look:
        return self.evidence.look


def with_content(block: Sequence[Example], others: Sequence[Example]) -> list[Example]:
    """The layout is what every page of the site says, and every place that its `others` blocks have too."""
    constant = set.intersection(*(set(example.look.lines) for example in (*block, *others)))
    layout = set().union(*(example.look.shape for example in others))

    def content_of(look: Look) -> frozenset[str]:
        places = {place for line, place in look.lines.items() if line not in constant and not _is_name(line, look)}
        return frozenset(places - layout)

    return [example._replace(content=content_of(example.look)) for example in block]


class Likeness:
    def __init__(self, look: Look, block: Sequence[Example], site: Sequence[Example], previous: Name | None) -> None:
        """`site` includes `block`. `previous` is the name of the page that led to this one, in a chain or a range."""
        self._look = look
        self._block = [example.look for example in block]
        self._contents = [example.content for example in block if example.content]
        self._site = [example.look for example in site if example.look.kind == look.kind]
        self._names = [previous] if previous else [good.name for good in self._block]
        self._follows_a_page = previous is not None

    @property
    def has_same_title(self) -> bool:
        return any(map(self._look.name.has_title_of, self._names))

    @property
    def has_same_name(self) -> bool:
        name = self._look.name
        return any(name.has_title_of(good) and name.has_heading_of(good) for good in self._names)

    @property
    def has_familiar_heading(self) -> bool:
        """It begins as every good page's does, as `Lamps in Kent` would, and is not just the site's name."""
        heading = self._look.name.heading
        is_site_name = any(heading in good.name.title_parts for good in self._site)
        first_words = {look.name.heading.partition(" ")[0] for look in (self._look, *self._block)}
        return bool(heading and self._block) and not is_site_name and len(first_words) == 1

    @property
    def has_place_for_rows(self) -> bool:
        return any(good.row_place in self._look.shape for good in self._block)

    @property
    def has_new_shape(self) -> bool:
        return bool(self._look.shape.difference(*(good.shape for good in self._block)))

    @property
    def has_new_password(self) -> bool:
        return self._look.has_password and not any(good.has_password for good in self._block or self._site)

    @property
    def has_stray_rows(self) -> bool:
        """Its rows neither stand where the good pages have theirs, nor are built like those."""
        is_built_alike = any(len(self._look.row_shape & good.row_shape) > 1 for good in self._block)
        return any(good.row_place for good in self._block) and not self.has_place_for_rows and not is_built_alike

    @property
    def parts_kept(self) -> int:
        """The most places that it has of any good page's content."""
        return max((len(content & self._look.shape) for content in self._contents), default=0)

    @property
    def lacks_most_parts(self) -> bool:
        kept = (2 * len(content & self._look.shape) >= len(content) for content in self._contents)
        return bool(self._contents) and not any(kept)

    @cached_property
    def new_lines(self) -> frozenset[str]:
        """What it says that no good page says, so not the words of a footer or a menu."""
        said = frozenset([*self._look.lines, self._look.name.title])
        return said.difference(*(good.lines for good in self._site), (good.name.title for good in self._site))

    @cached_property
    def message(self) -> list[str]:
        """What it says in place of its content: its new lines, in the page's order, but for its name."""
        lines = (line for line in self._look.lines if line in self.new_lines and not _is_name(line, self._look))
        return list(filter(_LETTER.search, lines))

    @cached_property
    def remark(self) -> list[str]:
        """The lines of its message that stand where no good page of its block says anything."""
        usual = {place for good in self._block for place in good.lines.values()}
        return [line for line in self.message if self._look.lines[line] not in usual]

    @property
    def is_brief(self) -> bool:
        return sum(map(len, self.message)) < LONGEST_NOTICE

    @property
    def is_block_of_one_make(self) -> bool:
        """Several good pages are known, and all have one layout."""
        return len(self._block) > 1 and all(_shares_layout(good, self._block[0]) for good in self._block[1:])

    @property
    def new_statuses(self) -> frozenset[str]:
        return self._look.statuses.difference(*(good.statuses for good in self._block))

    @property
    def has_other_root(self) -> bool:
        """It is a JSON object, and the good pages are lists or markup."""
        return _is_object(self._look) and bool(self._block) and not any(map(_is_object, self._block))

    @cached_property
    def is_foreign(self) -> bool:
        """Whether it is plainly of another make than the good pages."""
        look = self._look
        if not self._block:
            return False
        if all(good.kind != look.kind for good in self._block):
            return True
        if look.kind == "json":
            return self.has_new_shape and not any(look.marks & good.marks for good in self._block)
        if look.name.title and self.has_same_name:
            return False
        if any(len(good.marks) >= _FEWEST_MARKS for good in self._block):
            return not any(_shares_layout(look, good) for good in self._site)
        return self._lacks_the_usual_title()

    @property
    def knows_the_site(self) -> bool:
        """A good page has a title or a layout to know the site's pages by."""
        return any(map(_is_distinctive, self._site))

    @property
    def is_foreign_to_site(self) -> bool:
        """It has neither the layout nor the title of any good page of its site."""
        parts = self._look.name.title_parts
        known = filter(_is_distinctive, self._site)
        is_at_home = any(_shares_layout(self._look, good) or parts & good.name.title_parts for good in known)
        return self.knows_the_site and not is_at_home

    def _lacks_the_usual_title(self) -> bool:
        """Pages without a layout have little else in common."""
        if self._follows_a_page:
            return not self.has_same_title and not self._look.name.title_parts & self._names[0].title_parts
        counts = Counter(part for good in self._site for part in good.name.title_parts)
        usual = {part for part, count in counts.items() if count > 1}
        is_usual_in_block = all(good.name.title_parts & usual for good in self._block)
        return is_usual_in_block and not self._look.name.title_parts & usual


def similarity(look: Look, other: Look) -> float:
    """From 0 to 1."""
    ours, theirs = (each.shape | each.marks | each.name.title_parts for each in (look, other))
    return 1 if ours == theirs else len(ours & theirs) / len(ours | theirs)


def are_alike(look: Look, other: Look) -> bool:
    """In their make, whatever they say. Two showings of one page may differ a little, as in their advertisements."""
    ours, theirs = look.shape | look.marks, other.shape | other.marks
    return len(ours & theirs) >= _ALIKE * len(ours | theirs)


def _is_distinctive(look: Look) -> bool:
    return bool(look.name.title) or len(look.marks) >= _FEWEST_MARKS


def _is_name(line: str, look: Look) -> bool:
    return line in look.name.heading or line == look.name.title


def _is_object(look: Look) -> bool:
    return any(path.startswith("$.") for path in look.shape)


def _shares_layout(look: Look, good: Look) -> bool:
    shared = len(look.marks & good.marks)
    if shared < 2:
        return False
    return shared >= _KEPT_OF_LAYOUT * len(good.marks) or shared >= _KNOWN_OF_PAGE * len(look.marks)
