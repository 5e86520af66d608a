import re
from pathlib import Path

import pytest

import scrapefit


def cell(markup, **options):
    page = f"<table><tr><th>n<th>v<tr><td>a<td>{markup}</table>"
    column = scrapefit.read_table(page, **options)["v"]
    return column.astype(object).where(column.notna(), None)[0]


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("<a href=/fr><img alt=France></a>", "France"),
        ("<img alt=France> Paris", "Paris"),
        ("<img alt='' title=spacer>", None),
        ("<svg><title>Sold</title><path/></svg>", "Sold"),
        ("<span class=stars aria-label='4 stars'><i></i></span>", "4 stars"),
        ("<i class=material-icons>place</i> Oslo", "Oslo"),
        ("<input value=12><input type=hidden value=9><input type=submit value=Buy>", "12"),
        ("<input type=password value=secret>", None),
        ("<input type=checkbox aria-label='Select this row'>", None),
        ("<input type=checkbox checked>", "✓"),
        ("<select multiple><option selected>a<option>b<option selected>c</select>", "a, c"),
        ("<ruby>東京<rp>(<rt>とうきょう<rp>)</ruby>", "東京"),
        ("<span class=sr-only>Price: </span>12", "12"),
        ("<span class=sr-only>Sold</span><i class=dot></i>", "Sold"),
        ("4.5<span class=visually-hidden>Rated 4.5 out of 5</span>", "4.5"),
        ("<span aria-hidden=true>1.2K</span><span class=sr-only>1,234 likes</span>", "1.2K"),
        ("<span aria-hidden=true>★★</span><span class=sr-only>2 of 5</span>", "★★ 2 of 5"),
        ("<span class=sr-only>4.5 stars</span>(120)", "4.5 stars (120)"),
        ("<span class='sr-only md:not-sr-only'>Flat</span> A", "Flat A"),
        ("<del>$120</del> $99", "$120 $99"),
        ("$19<sup>99</sup>", "$19 99"),
    ],
)
def test_a_cell_says_what_a_reader_sees(markup, seen):
    assert cell(markup, types="text") == seen


def test_a_picture_or_a_control_may_be_a_field():
    page = "<li><img alt=Peru><input value=3><span title=Open></span><input type=hidden value=k>"
    frame = scrapefit.read_rows(page, "li", {"a": "img", "b": "input", "c": "span", "d": "[type=hidden]"})
    assert frame.to_numpy().tolist() == [["Peru", 3, "Open", "k"]]


@pytest.mark.parametrize("types", [None, {"v": "number"}])
@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("$1,299<sup>05</sup>", 1299.05),
        ("1.299<sup>05</sup> €", 1299.05),
        ("19€<sup>99</sup>", 19.99),
        ("<sup>$</sup>19.<sup>99</sup>", 19.99),
        ("£19<span class=price-cents>99</span>", 19.99),
        ("$19<span style='vertical-align:super'>99</span>", 19.99),
        ("<span class=a-offscreen>$19.99</span><span aria-hidden=true>$<b>19</b><b>99</b></span>", 19.99),
        ("3×10<sup>8</sup>", 3e8),
        ("<s>$24<sup>99</sup></s> $19<sup>99</sup>", 19.99),
        ("$99 <span style='text-decoration:line-through'>$120</span>", 99),
        ("<del aria-hidden=true>$12</del><span class=screen-reader-text>Was: $12.</span><ins>$9</ins>", 9),
        ("<del>$120</del>", 120),
        ("<img src=/i/ico_down.gif> 1,200", -1200),
        ("2.5% <i class='fa fa-caret-down'></i>", -2.5),
        ("<em><span class=blind>하락</span></em>350", -350),
        ("<i class=material-icons>arrow_downward</i>7", -7),
        ("<img alt=Decrease> 4", -4),
        ("<img alt=down> -7", -7),
        ("<img alt=up> 7", 7),
        ("<i class=fa-thumbs-down></i> 7", 7),
        ("<i class=arrow-up></i> 7 <i class=arrow-down></i>", 7),
        ("7 <button><i class=caret-down></i></button>", 7),
    ],
)
def test_markup_shapes_a_figure(markup, value, types):
    assert cell(markup, types=types) == value


def test_raised_cents_are_read_among_words_and_in_any_locale():
    assert cell("from $19<sup>99</sup> a month", types={"v": "number"}) == 19.99
    assert cell("19<sup>99</sup> €", locale="de") == 19.99


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>12</sup>", "10 12"),
        ("$1,200<sup><a href=#n>12</a></sup>", "$1,200 12"),
        ("<img alt=Decrease> $3.1 billion", "$3.1 billion"),
    ],
)
def test_a_figure_that_its_markup_leaves_in_doubt_stays_text(markup, text):
    assert cell(markup) == text


MANUAL = (Path(__file__).parents[3] / "docs/reading.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(("markup", "number"), re.findall(r"^\| `(.*)` \| (?:`(.*)`|none.*) \|$", MANUAL, re.MULTILINE))
def test_the_manuals_table_of_figures(markup, number):
    assert cell(markup) == (float(number) if number else cell(markup, types="text"))
