"""How a page compares with the good pages of its block and its site."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from scrapefit.page.look import Look, Name

_FEWEST_MARKS = 4  # of a page that has a layout to speak of
_KEPT_OF_LAYOUT = 0.2  # a page of the same site has this share of a good page's marks,
_KNOWN_OF_PAGE = 0.6  # or the good page has this share of its own
_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")


class Example(NamedTuple):
    """A page that was found good."""

    look: Look
    filled: int = 0
    was_moved: bool = False
    has_end_tag: bool = False


class Likeness:
    def __init__(self, look: Look, block: Sequence[Example], site: Sequence[Example], previous: Name | None) -> None:
        """`site` includes `block`. `previous` is the name of the page that led to this one, in a chain or a range."""
        self._look = look
        self._block = [example.look for example in block]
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
    def has_place_for_rows(self) -> bool:
        return any(good.row_place in self._look.shape for good in self._block)

    @property
    def has_new_shape(self) -> bool:
        return bool(self._look.shape.difference(*(good.shape for good in self._block)))

    @property
    def has_new_password(self) -> bool:
        return self._look.has_password and not any(good.has_password for good in self._block or self._site)

    @property
    def new_lines(self) -> frozenset[str]:
        """What it says that no good page says, so not the words of a footer or a menu."""
        said = self._look.lines | {self._look.name.title}
        return said.difference(*(good.lines | {good.name.title} for good in self._site))

    @property
    def message(self) -> frozenset[str]:
        """Its new lines but for its name, and without their numbers: what it says in place of its content."""
        lines = self.new_lines - set(self._look.name)
        return frozenset(filter(_LETTER.search, (_DIGITS.sub("", line) for line in lines)))

    @property
    def lacks_a_heading(self) -> bool:
        return not self._look.name.heading and bool(self._block) and all(good.name.heading for good in self._block)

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

    @property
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
    def is_foreign_to_site(self) -> bool:
        """It has neither the layout nor the title of any good page of its site, and those have one or the other."""
        known = [good for good in self._site if good.name.title or len(good.marks) >= _FEWEST_MARKS]
        parts = self._look.name.title_parts
        return bool(known) and not any(
            _shares_layout(self._look, good) or parts & good.name.title_parts for good in known
        )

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


def _is_object(look: Look) -> bool:
    return any(path.startswith("$.") for path in look.shape)


def _shares_layout(look: Look, good: Look) -> bool:
    shared = len(look.marks & good.marks)
    if shared < 2:
        return False
    return shared >= _KEPT_OF_LAYOUT * len(good.marks) or shared >= _KNOWN_OF_PAGE * len(look.marks)
