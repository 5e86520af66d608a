"""A job drafted from examples on one page, run on the site's next page."""

import pytest

FIRST = {"title": "Plum tart", "kind": "Cake", "time": "40 min", "serves": "4", "id": 3163, "extra": ""}
SECOND = {
    "title": "Leek broth",
    "kind": "Soup",
    "time": "1 h 5 min",
    "serves": "2-3",
    "id": 877,
    "extra": "<p>New!</p>",
}

LAYOUTS = {
    "names": "<span class=course>{kind}</span><span class=duration>{time}</span><span class=yield>{serves}</span>",
    "itemprop": "<b itemprop=a>{kind}</b><b itemprop=b>{time}</b><b itemprop=c>{serves}</b>",
    "labels": "<dl><dt>Course<dd>{kind}<dt>Takes<dd>{time}<dt>For<dd>{serves}</dl>",
    "labels after": "<p><a href=/category/{kind}/>{kind}</a></p>"
    "<p><b>{time}</b><i>to make</i></p><p><b>{serves}</b><i>people</i></p>",
    "one line": "<p>Course: {kind} | Takes: {time} | Serves {serves} people</p>",
    "bold labels in one paragraph": "<p><b>Course:</b> {kind}<br><b>Takes:</b> {time}<br><b>For:</b> {serves}</p>",
    "a list of facts": "<ul><li>Course: {kind}<li>Takes: {time}<li>For: {serves}</ul>",
    "a class for the value": "<span class='is-a-{kind} course'>{kind}</span><p>Takes {time}</p><p>For {serves}</p>",
}


def page(saved, layout, facts):
    content = f"<div id=post-{{id}}><h1>{{title}}</h1>{{extra}}{layout}<p>Bake 4 plums for a {{title}}.</p></div>"
    return saved(content.format(**facts), f"<title>{facts['title']}</title>")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_examples_are_found_again_on_the_next_page(saved, drafted, layout):
    names = ["title", "kind", "time", "serves"]
    first, second = (page(saved, LAYOUTS[layout], facts) for facts in (FIRST, SECOND))
    row = drafted(first, {name: FIRST[name] for name in names}, on=second).squeeze(axis=0)
    assert {name: row[name] for name in names} == {name: SECOND[name] for name in names}


def test_json_ld_is_read_by_type_and_not_by_position(saved, drafted):
    def with_graph(*things):
        return saved(
            "<h1>Dish</h1>", f'<script type="application/ld+json">{{"@graph": [{", ".join(things)}]}}</script>'
        )

    first = with_graph('{"@type": "Recipe", "recipeCategory": "Cake"}')
    second = with_graph('{"@type": "WebSite"}', '{"@type": "Recipe", "recipeCategory": "Soup"}')
    assert list(drafted(first, {"category": "Cake"}, on=second)["category"]) == ["Soup"]


def test_a_value_inside_a_card_s_text_is_cut_out(saved, drafted):
    cards = "".join(f"<div class=flat><h3>Flat {n}</h3><p>Floor: {n + 1} | Rooms: {n + 11}</p></div>" for n in range(4))
    assert list(drafted(saved(cards), {"rooms": "12"})["rooms"]) == ["11", "12", "13", "14"]
