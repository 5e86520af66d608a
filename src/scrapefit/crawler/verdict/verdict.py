"""From the evidence on one page to its verdict. A pure function, in which the firmest evidence comes first."""

import re
from enum import Enum, auto
from typing import NamedTuple

from scrapefit.crawler.verdict.case import Case
from scrapefit.crawler.verdict.evidence import FEWEST_LANDMARKS, MOST_CHANCE_ROWS, MOST_CHANCE_VALUES
from scrapefit.crawler.verdict.words import speak_of_nothing_found, speak_of_refusal

_REFUSING_STATUS = re.compile(r"\w+=(?:401|403|429|50[0-4])")  # an HTTP status, quoted inside JSON


class Finding(Enum):
    GENUINE = auto()  # the page asked for or, if it has no rows, a true end
    UNSURE = auto()  # it is genuine if it stays so while good pages still come
    NOTICE = auto()  # it says something in place of its content, and is genuine only if something vouches for that
    BLOCK = auto()
    LOGIN = auto()
    FRONT_PAGE = auto()
    CUT_SHORT = auto()


class Verdict(NamedTuple):
    finding: Finding
    reason: str = ""
    quote: str = ""  # what a notice says

    @property
    def is_open(self) -> bool:
        """Only more requests can tell."""
        return self.finding in (Finding.UNSURE, Finding.NOTICE)

    @property
    def is_against(self) -> bool:
        """Where there is no other page to compare with, a doubt alone does not count."""
        return self.finding not in (Finding.GENUINE, Finding.UNSURE)


GENUINE = Verdict(Finding.GENUINE)
_UNLIKE = Verdict(Finding.UNSURE, "a page unlike the others")
_FOREIGN = Verdict(Finding.BLOCK, "a block page, or some other that is unlike the site's")
_REFUSAL = Verdict(Finding.BLOCK, "a block page")
_ERROR_IN_JSON = Verdict(Finding.BLOCK, "an error inside JSON")


def verdict_on(case: Case) -> Verdict:
    evidence, likeness = case.evidence, case.likeness
    if evidence.challenge:
        return Verdict(Finding.BLOCK, f"a challenge page, by its {evidence.challenge} header")
    if evidence.is_unframed and _is_cut_short(case):
        return Verdict(Finding.CUT_SHORT, "a page that was cut short")
    if case.is_declared_empty:
        return GENUINE
    if likeness.has_new_password and _lacks_content(case):
        return Verdict(Finding.LOGIN, "a login form")
    if case.went_to_front_page and not (evidence.row_count and _is_the_listing(case)):
        finding = Finding.UNSURE if case.may_be_past_the_end else Finding.FRONT_PAGE
        return Verdict(finding, "a redirect to the front page")
    if evidence.look.kind == "json":
        return _on_json(case)
    if evidence.row_count:
        return _on_page_with_rows(case)
    return _on_page_without_rows(case)


def _is_cut_short(case: Case) -> bool:
    lacks_its_end = case.evidence.has_start_tag and any(good.evidence.has_end_tag for good in case.block)
    return lacks_its_end or case.evidence.ends_inside_a_tag


def _lacks_content(case: Case) -> bool:
    """A good page may have a password field beside its rows, or on an empty list."""
    evidence, likeness = case.evidence, case.likeness
    if not evidence.row_count:
        return bool(case.block) or evidence.look.is_dead_end or case.was_moved
    if case.is_oddly_moved and (case.block or evidence.look.is_dead_end):
        return True
    if not case.block:
        is_bare = bool(case.values_wanted) and evidence.filled <= MOST_CHANCE_VALUES
        return bool(case.site) and (case.has_twin or (is_bare and not case.is_named and not case.has_company))
    if case.has_fewer_values:
        return True
    return not (evidence.filled > 1 or likeness.has_place_for_rows or likeness.has_same_name or case.is_named)


def _is_the_listing(case: Case) -> bool:
    """Many a site's first page of rows is its front page."""
    return case.is_first or (case.likeness.has_same_name and case.likeness.has_place_for_rows)


def _on_json(case: Case) -> Verdict:
    evidence, likeness = case.evidence, case.likeness
    statuses = sorted(likeness.new_statuses)
    errors = [status for status in statuses if status.startswith("err") or status.endswith("=False")]
    unlike = Verdict(Finding.UNSURE, "JSON unlike the good answers")
    if evidence.row_count:  # with `rows: $`, or with defaults, even an error is a row
        if likeness.has_other_root or (errors and (likeness.is_foreign or case.has_fewer_values)):
            return _ERROR_IN_JSON
        return unlike if likeness.is_foreign else GENUINE
    said = [*statuses, *likeness.new_lines]
    has_new_status = bool(statuses and case.block)
    if speak_of_refusal(said) or any(map(_REFUSING_STATUS.fullmatch, statuses)):
        return _ERROR_IN_JSON
    if errors or likeness.is_foreign or (has_new_status and not evidence.has_empty_list):
        # Some APIs do report their end as an error: in words, or as `success: false` and an empty list.
        if _only_denies_success(case) or speak_of_nothing_found(said):
            return Verdict(Finding.UNSURE, _ERROR_IN_JSON.reason, quote=(errors or statuses or [""])[0])
        return _ERROR_IN_JSON
    is_sparse = not likeness.has_new_shape and not case.would_end_a_list
    return GENUINE if (evidence.has_empty_list or is_sparse) and not has_new_status else unlike


def _only_denies_success(case: Case) -> bool:
    """It has its empty list, and no word of a cause."""
    likeness = case.likeness
    others = [status for status in likeness.new_statuses if not status.endswith("=False")]
    if case.block:
        return case.evidence.has_empty_list and not others and not likeness.message
    has_cause = any(status.startswith("err") for status in others) or len(likeness.message) > len(others)
    return case.evidence.has_empty_list and not has_cause


def _on_page_with_rows(case: Case) -> Verdict:
    """A site may well have several kinds of good page, so being different is not enough."""
    look, likeness = case.evidence.look, case.likeness
    if case.has_next:
        return GENUINE
    is_poorer = case.has_fewer_values and likeness.has_new_shape
    is_alone = look.is_dead_end and not case.block
    is_stranger = is_alone and likeness.is_foreign_to_site
    is_odd = likeness.is_foreign or is_poorer or is_alone or case.is_oddly_moved
    is_suspect = is_odd and not likeness.has_same_name and not case.is_named
    if is_suspect:
        if (likeness.is_foreign or is_poorer or is_alone) and speak_of_refusal(look.name):
            return _REFUSAL
        if look.is_dead_end and case.is_oddly_moved and case.block and likeness.has_new_shape:
            return Verdict(Finding.BLOCK, _redirected(case))
        is_stripped = is_poorer and look.is_slight and likeness.is_block_of_one_make
        if _is_intruder(case) and (look.is_dead_end or is_stripped):
            return _FOREIGN
        if is_stranger and case.has_twin:
            return Verdict(Finding.BLOCK, "a block page, or some other that comes for every address")
    if _is_notice_for_a_row(case) if case.values_wanted else _is_notice_with_rows(case):
        return _notice(case)
    return _UNLIKE if is_suspect and (likeness.is_foreign or is_poorer or is_stranger) else GENUINE


def _on_page_without_rows(case: Case) -> Verdict:
    """Words never clear a page. At most, "no results" gets it the chance to be made sure of."""
    look, likeness = case.evidence.look, case.likeness
    has_place = likeness.has_place_for_rows or case.evidence.has_empty_list or case.has_next
    says_nothing_found = speak_of_nothing_found(likeness.new_lines)
    is_all_message = likeness.is_brief and (case.site or look.is_dead_end)
    is_refusal = speak_of_refusal(likeness.new_lines if is_all_message else look.name)
    if is_refusal and not case.is_named and not (says_nothing_found and likeness.has_same_name):
        return _REFUSAL
    if not likeness.message and (case.has_next or (has_place and likeness.has_same_name)):
        return GENUINE
    if case.block and case.is_named and (not likeness.message or not likeness.is_brief):
        return GENUINE
    if not case.block and not look.is_dead_end:
        return _UNLIKE  # more likely the rules are wrong, and the run's checks will say how
    if case.is_oddly_moved and case.block and not has_place:
        return Verdict(Finding.UNSURE if case.may_be_past_the_end else Finding.BLOCK, _redirected(case))
    may_be_empty = says_nothing_found if case.would_end_a_list else speak_of_nothing_found(look.name)
    if not case.is_named and not (may_be_empty and not case.values_wanted):
        if _is_intruder(case) or (not case.block and case.others_have_rows and look.is_slight):
            return _FOREIGN
        if case.is_promised and not (likeness.has_same_name or (has_place and likeness.has_same_title)):
            return Verdict(Finding.BLOCK, "a block page, or some other that is not the listing")
    if case.would_end_a_list:
        return _notice(case)._replace(finding=Finding.UNSURE)
    is_notice = case.block and (_is_notice_for_a_row(case) if case.values_wanted else likeness.is_brief)
    return _notice(case) if is_notice else _UNLIKE


def _is_notice_for_a_row(case: Case) -> bool:
    """A page that is one row has its block's content, or else it shows in some other way that it is the page."""
    likeness, filled = case.likeness, case.evidence.filled
    if not case.site or (likeness.parts_kept >= FEWEST_LANDMARKS and not likeness.lacks_most_parts):
        return False
    if case.is_named:
        return case.lacks_most_values and bool(likeness.remark) and not (case.has_own_content or likeness.is_foreign)
    if not likeness.is_brief:
        return case.lacks_most_values and likeness.lacks_most_parts and case.lacks_the_usual_name and not case.is_listed
    if likeness.is_foreign:
        return case.lacks_most_values and not case.is_listed
    may_be_chance = filled <= MOST_CHANCE_VALUES and bool(likeness.message) and not case.has_wanted_part
    if not case.block:
        return may_be_chance and filled <= case.values_wanted and likeness.knows_the_site and not case.has_company
    is_stripped = likeness.lacks_most_parts or case.lacks_most_values
    if case.lacks_the_usual_name and not case.has_company:
        return is_stripped or may_be_chance
    return is_stripped and bool(likeness.remark)


def _is_notice_with_rows(case: Case) -> bool:
    """A loose selector finds rows in a notice too, such as its list of things to try."""
    likeness = case.likeness
    if case.evidence.row_count > MOST_CHANCE_ROWS or not likeness.has_stray_rows or likeness.is_foreign:
        return False
    return likeness.is_brief and not likeness.has_same_name and not case.is_named


def _is_intruder(case: Case) -> bool:
    """Pages that were listed one by one may each be of another make, so there it must also be a bare notice."""
    look = case.evidence.look
    is_bare_notice = look.is_dead_end and look.is_slight
    return case.likeness.is_foreign and (is_bare_notice or not case.is_listed)


def _notice(case: Case) -> Verdict:
    likeness, name = case.likeness, case.evidence.look.name
    quote = max(likeness.remark or likeness.message, key=len, default=name.heading or name.title)
    # Under the item's own name, a few words such as "Sold out" are what the site has to say of it, if they stay.
    is_of_its_item = case.values_wanted and case.is_named and not speak_of_refusal(likeness.remark)
    return Verdict(Finding.UNSURE if is_of_its_item else Finding.NOTICE, "a notice in place of its content", quote)


def _redirected(case: Case) -> str:
    return f"a redirect to {case.evidence.payload.url.partition('?')[0]}"
