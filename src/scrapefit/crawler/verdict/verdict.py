"""From the evidence on one page to its verdict. A pure function, in which the firmest evidence comes first."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from scrapefit.crawler.verdict.evidence import Evidence
from scrapefit.crawler.verdict.likeness import Example, Likeness
from scrapefit.crawler.verdict.words import speak_of_nothing_found, speak_of_refusal
from scrapefit.page.look import Name

_NOTICE_LINES = 3
_REFUSING_STATUS = re.compile(r"\w+=(?:401|403|429|50[0-4])")  # an HTTP status, quoted inside JSON
_FRONT_PAGE = re.compile(r"/?(?:[a-z]{2}(?:[-_][a-z]{2})?(?:/|$))?(?:(?:index|main|home|default)(?:\.\w+)?/?)?", re.I)


class Finding(Enum):
    GENUINE = auto()  # the page asked for or, if it has no rows, a true end
    UNSURE = auto()  # only more requests can tell
    BLOCK = auto()
    LOGIN = auto()
    FRONT_PAGE = auto()
    CUT_SHORT = auto()


class Verdict(NamedTuple):
    finding: Finding
    reason: str = ""


GENUINE = Verdict(Finding.GENUINE)
_UNLIKE = Verdict(Finding.UNSURE, "a page unlike the others")
_FOREIGN = Verdict(Finding.BLOCK, "a block page, or some other that is unlike the site's")


@dataclass(frozen=True, kw_only=True)
class Case:
    """A page, with all that bears on it."""

    evidence: Evidence
    asked_url: str
    block: Sequence[Example] = ()  # the good pages of its block, on its site
    site: Sequence[Example] = ()  # those of all blocks
    previous: Name | None = None  # of the page before it, in a chain or an open range
    is_promised: bool = False  # a `next` link led to it
    may_be_past_the_end: bool = False  # of an open range
    is_first: bool = False  # the job's first address
    is_listed: bool = False  # one of several addresses that the job or a sitemap gives, which need not be alike
    is_one_row: bool = False  # by its block's rules
    has_next: bool = False
    has_twin: bool = False  # another address gave the very same
    others_have_rows: bool = False  # pages of its block on other sites

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.evidence.look, self.block, self.site, self.previous)

    @property
    def would_end_a_list(self) -> bool:
        return self.is_promised or self.may_be_past_the_end

    @property
    def was_moved(self) -> bool:
        """A redirect that only adds to the address, such as a slash, a language or a slug, is no move."""
        asked, found = urlsplit(self.asked_url).path, urlsplit(self.evidence.payload.url).path
        return asked.rstrip("/").rpartition("/")[2] not in found

    @property
    def went_to_front_page(self) -> bool:
        asked, found = urlsplit(self.asked_url), urlsplit(self.evidence.payload.url)
        is_front = asked.netloc == found.netloc and not found.query and _FRONT_PAGE.fullmatch(found.path)
        return bool(is_front) and self.was_moved and not _FRONT_PAGE.fullmatch(asked.path)


def verdict_on(case: Case) -> Verdict:
    evidence, likeness = case.evidence, case.likeness
    if evidence.challenge:
        return Verdict(Finding.BLOCK, f"a challenge page, by its {evidence.challenge} header")
    lacks_its_end = evidence.has_start_tag and any(good.has_end_tag for good in case.block)
    if evidence.is_unframed and (evidence.ends_inside_a_tag or lacks_its_end):
        return Verdict(Finding.CUT_SHORT, "a page that was cut short")
    if likeness.has_new_password and _lacks_content(case, likeness):
        return Verdict(Finding.LOGIN, "a login form")
    if case.went_to_front_page and not (evidence.row_count and _is_the_listing(case, likeness)):
        finding = Finding.UNSURE if case.may_be_past_the_end else Finding.FRONT_PAGE
        return Verdict(finding, "a redirect to the front page")
    if evidence.look.kind == "json":
        return _on_json(case, likeness)
    if evidence.row_count:
        return _on_page_with_rows(case, likeness)
    return _on_page_without_rows(case, likeness)


def _lacks_content(case: Case, likeness: Likeness) -> bool:
    """A good page may have a password field beside its rows, or on an empty list."""
    evidence = case.evidence
    if not evidence.row_count:
        return bool(case.block) or evidence.look.is_dead_end or case.was_moved
    if _is_oddly_moved(case) and (case.block or evidence.look.is_dead_end):
        return True
    if not case.block:
        return case.has_twin and bool(case.site)
    if _has_fewer_values(case):
        return True
    has_content = evidence.filled > 1 or likeness.has_place_for_rows or likeness.has_same_name
    return not has_content and not _names_its_address(case)


def _is_the_listing(case: Case, likeness: Likeness) -> bool:
    """Many a site's first page of rows is its front page."""
    return case.is_first or (likeness.has_same_name and likeness.has_place_for_rows)


def _is_oddly_moved(case: Case) -> bool:
    return case.was_moved and not any(good.was_moved for good in case.block)


def _has_fewer_values(case: Case) -> bool:
    return bool(case.block) and case.evidence.filled < min(good.filled for good in case.block)


def _on_json(case: Case, likeness: Likeness) -> Verdict:
    evidence = case.evidence
    statuses = sorted(likeness.new_statuses)
    errors = [status for status in statuses if status.startswith("err") or status.endswith("=False")]
    if evidence.row_count:  # with `rows: $`, or with defaults, even an error is a row
        if likeness.has_other_root or (errors and (likeness.is_foreign or _has_fewer_values(case))):
            return Verdict(Finding.BLOCK, "an error inside JSON")
        return Verdict(Finding.UNSURE, "JSON unlike the good answers") if likeness.is_foreign else GENUINE
    said = [*statuses, *likeness.new_lines]
    has_new_status = bool(statuses and case.block)
    if speak_of_refusal(said) or any(map(_REFUSING_STATUS.fullmatch, statuses)):
        return Verdict(Finding.BLOCK, "an error inside JSON")
    if errors or likeness.is_foreign or (has_new_status and not evidence.has_empty_list):
        # Some APIs do report their end as an error.
        return Verdict(Finding.UNSURE if speak_of_nothing_found(said) else Finding.BLOCK, "an error inside JSON")
    is_sparse = not likeness.has_new_shape and not case.would_end_a_list
    if (evidence.has_empty_list or is_sparse) and not has_new_status:
        return GENUINE
    return Verdict(Finding.UNSURE, "JSON unlike the good answers")


def _on_page_with_rows(case: Case, likeness: Likeness) -> Verdict:
    """A site may well have several kinds of good page, so being different is not enough."""
    look = case.evidence.look
    if case.has_next or likeness.has_same_name or _names_its_address(case):
        return GENUINE
    is_poorer = _has_fewer_values(case) and likeness.has_new_shape
    is_alone = look.is_dead_end and not case.block
    is_astray = _is_oddly_moved(case) and bool(case.block) and likeness.has_new_shape
    is_stranger = is_alone and likeness.is_foreign_to_site
    if (likeness.is_foreign or is_poorer or is_alone) and speak_of_refusal(look.name):
        return Verdict(Finding.BLOCK, "a block page")
    if look.is_dead_end and is_astray:
        return Verdict(Finding.BLOCK, _redirected(case))
    if _is_intruder(case) and (look.is_dead_end or (is_poorer and look.is_slight and likeness.is_block_of_one_make)):
        return _FOREIGN
    if is_stranger and case.has_twin:
        return Verdict(Finding.BLOCK, "a block page, or some other that comes for every address")
    return _UNLIKE if likeness.is_foreign or is_poorer or is_stranger else GENUINE


def _on_page_without_rows(case: Case, likeness: Likeness) -> Verdict:
    """Words never clear a page. At most, "no results" gets it the chance to be made sure of."""
    look, new_lines = case.evidence.look, likeness.new_lines
    has_place = likeness.has_place_for_rows or case.evidence.has_empty_list or case.has_next
    is_the_listing = has_place and likeness.has_same_name
    says_nothing_found = speak_of_nothing_found(new_lines)
    is_refusal = speak_of_refusal(new_lines if case.site or look.is_dead_end else look.name)
    if is_refusal and not _names_its_address(case) and not (says_nothing_found and likeness.has_same_name):
        return Verdict(Finding.BLOCK, "a block page")
    if (is_the_listing or case.has_next) and not likeness.message:
        return GENUINE
    if not case.block and not look.is_dead_end:
        return GENUINE  # more likely the rules are wrong, and the run's checks will say how
    if _is_oddly_moved(case) and case.block and not has_place:
        return Verdict(Finding.UNSURE if case.may_be_past_the_end else Finding.BLOCK, _redirected(case))
    may_be_empty = says_nothing_found if case.would_end_a_list else speak_of_nothing_found(look.name)
    if _names_its_address(case) or (may_be_empty and not case.is_one_row):
        return _UNLIKE
    if _is_intruder(case) or (not case.block and case.others_have_rows and look.is_slight):
        return _FOREIGN
    is_a_notice = likeness.lacks_a_heading and 0 < len(likeness.message) <= _NOTICE_LINES and not says_nothing_found
    if case.is_one_row and is_a_notice and not case.is_listed:
        return Verdict(Finding.BLOCK, "a notice in place of the page")
    if case.is_promised and not (likeness.has_same_name or (has_place and likeness.has_same_title)):
        return Verdict(Finding.BLOCK, "a block page, or some other that is not the listing")
    return Verdict(Finding.UNSURE, "a page that has a notice in place of its rows") if has_place else _UNLIKE


def _is_intruder(case: Case) -> bool:
    """Pages that were listed one by one may each be of another make, so there it must also be a bare notice."""
    look = case.evidence.look
    is_bare_notice = look.is_dead_end and look.is_slight
    return case.likeness.is_foreign and (is_bare_notice or not case.is_listed)


def _names_its_address(case: Case) -> bool:
    """`/lamps/arc-70` is headed `Arc 70`. A stand-in knows nothing of what was asked for."""
    slug = unquote(urlsplit(case.asked_url).path).rstrip("/").rpartition("/")[2].partition(".")[0]
    words = re.findall(r"[^\W_]+", slug.lower())
    if case.previous or len("".join(words)) < 4 or slug.isdigit():
        return False
    return any(set(words) <= set(re.findall(r"[^\W_]+", text.lower())) for text in case.evidence.look.name)


def _redirected(case: Case) -> str:
    return f"a redirect to {case.evidence.payload.url.partition('?')[0]}"
