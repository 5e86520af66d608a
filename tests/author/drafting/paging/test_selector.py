"""A selector drafted on any page of a list must lead from each page to the next, and from the last to no new one."""

import pytest

from scrapefit.author.drafting.paging.selector import link_targets, next_selector
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload

LAST = 4


def numbers(at, current="<b>{n}</b>", other="<a href=/l/{n}>{n}</a>", between=""):
    return between.join((current if n == at else other).format(n=n) for n in range(1, LAST + 1))


def steps(at, back, on):
    return (back.format(n=at - 1) if at > 1 else "") + (on.format(n=at + 1) if at < LAST else "")


PAGERS = {
    "bold": numbers,
    "bare text": lambda at: numbers(at, "{n}", between=" | "),
    "brackets": lambda at: numbers(at, "<font>[{n}]</font>", "<a href=/l/{n}>[{n}]</a>"),
    "list items": lambda at: f"<ul>{numbers(at, '<li><strong>{n}</strong>', '<li><a href=/l/{n}>{n}</a>')}</ul>",
    "a marked link": lambda at: numbers(at, "<a class=sel href=/l/{n}>{n}</a>"),
    "separators": lambda at: numbers(at, between="<i>|</i>"),
    "cells": lambda at: f"<table><tr>{numbers(at, '<td><span>{n}</span>', '<td><a href=/l/{n}>{n}</a>')}</table>",
    "a next that leaps": lambda at: numbers(at) + ("<a class=next href=/l/11>다음</a>" if at < LAST else ""),
    "show all": lambda at: numbers(at) + ("<a class=next href=/l/all>Show all</a>" if at < LAST else ""),
    "a bare arrow": lambda at: steps(at, "<a href=/l/{n}>«</a>", "<a href=/l/{n}>»</a>"),
    "two arrows": lambda at: steps(at, "<a href=/l/{n}>&lt;</a>", "<a href=/l/{n}>&gt;</a><a href=/l/end>&gt;&gt;</a>"),
    "Greek": lambda at: steps(at, "<a href=/l/{n}>Προηγούμενη</a>", "<a href=/l/{n}>Επόμενη</a>"),
    "Polish": lambda at: steps(at, "<a href=/l/{n}>Poprzednia</a>", "<a href=/l/{n}>Następna strona ›</a>"),
    "a count": lambda at: steps(at, "<a href=/l/{n}>Previous 20</a>", "<a href=/l/{n}>Next 20 results</a>"),
    "older": lambda at: steps(
        at, "<a class=next href=/l/{n}>Newer posts</a>", "<a class=prev href=/l/{n}>Older posts</a>"
    ),
    "pictures": lambda at: steps(
        at, "<a href=/l/{n}><img src=/b_prev.gif></a>", "<a href=/l/{n}><img src=/b_next.gif></a>"
    ),
    "icons": lambda at: steps(
        at, "<a href=/l/{n}><i class='fa-angle-left'></i></a>", "<a href=/l/{n}><i class='fa-angle-right'></i></a>"
    ),
}


def page_with(html):
    return Page(Payload.from_text(f"<p>News <a href=/story>Read more »</a></p>{html}"))


@pytest.mark.parametrize("drafted_on", [1, 2])
@pytest.mark.parametrize("pager", PAGERS)
def test_the_selector_works_on_every_page(pager, drafted_on):
    pages = [page_with(f"<div class=pages>{PAGERS[pager](at)}</div>") for at in range(1, LAST + 1)]
    css = next_selector([pages[drafted_on - 1]])
    assert [link_targets(page, css) for page in pages] == [{"/l/2"}, {"/l/3"}, {"/l/4"}, set()]
    assert next_selector(pages[-1:]) is None


def week(start):
    return "<tr>" + "".join(f"<td><a href=/d/{n}>{n}</a>" if n % 2 else f"<td>{n}" for n in range(start, start + 7))


@pytest.mark.parametrize(
    "html",
    [
        "<div>Show <b>30</b> <a href=?n=60>60</a> <a href=?n=90>90</a></div>",
        "<div><b>2023</b> <a href=/2024>2024</a></div>",
        f"<table id=calendar>{week(1)}{week(8)}{week(15)}{week(22)}<tr><td class=next><a href=/may>May »</a></table>",
        "<ul><li class=on><a href=/r1>Radio 1</a><li><a href=/r2>Radio 2</a></ul>",
        "<div class=pager><a class=next href=?limit=all>Wszystko</a></div>",
        "<div class=carousel><a class=next href=/slide>Next</a></div>",
        "<p>Posted in 1 place <a href=/c>2 comments</a></p>",
    ],
)
def test_what_only_looks_like_a_pager_is_left(html):
    assert next_selector([page_with(html)]) is None
