import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.extract.json_data import embedded_json, parse_json
from scrapefit.page.payload import Payload, Unreadable
from scrapefit.page.query.jsonpath import parse_json_path


@pytest.mark.parametrize(
    ("script", "value"),
    [
        ("var d = {a: 'it\\'s', b: [1, 2,], /* it's */ c: .5};", {"a": "it's", "b": [1, 2], "c": 0.5}),
        ("d={a:!0,b:!1,c:void 0,d:undefined,e:'!0'}", {"a": True, "b": False, "c": None, "d": None, "e": "!0"}),
        ("var ids = [1]; if (ids) { go() }; draw({rows: [{n: 1}]})", {"rows": [{"n": 1}]}),
        (r"d = JSON.parse('{\x22a\x22: \x22b\\\\x41\x22}')", {"a": "b\\x41"}),
        ('var o = {a: 1}; var d = {"rows": [1, 2]}; start(d, o, "with a long tail")', {"rows": [1, 2]}),
    ],
)
def test_a_script_gives_its_literal(script, value):
    assert embedded_json(script) == [value]


@pytest.mark.parametrize(
    "code", ["price", "item.tags[0]", 'format(1, "x")', 'function () { return "}" }', "`${n} left`", "/'/g", 'x||"y"']
)
def test_code_within_a_literal_is_missing(code):
    script = f"d = {{a: {code}, 'b': [{code}, 'price', ''], price: `1/2`}}"
    assert embedded_json(script) == [{"a": None, "b": [None, "price", ""], "price": "1/2"}]


@pytest.mark.parametrize("script", ["d = {a: 1 + 2}", "d = {a: [1, 2", "go()"])
def test_code_that_would_have_to_be_run_gives_nothing(script):
    assert embedded_json(script) == []


@given(st.dictionaries(st.text(), st.text() | st.integers() | st.none(), min_size=1))
def test_json_parse_gives_back_any_object(value):
    assert embedded_json(f"d = JSON.parse({json.dumps(json.dumps(value))});") == [value]


SCALARS = st.text() | st.integers() | st.booleans() | st.none() | st.floats(allow_nan=False, allow_infinity=False)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=4), max_leaves=8))
def test_a_minified_literal_gives_back_any_value(value):
    assert embedded_json(f"d={{a:{json.dumps(value, separators=(',', ':'))},b:1}}") == [{"a": value, "b": 1}]


@pytest.mark.parametrize("wrapper", ["/**/ jQuery1.cb(%s);\n", ")]}',\n%s", "for (;;);%s", "while(1);%s"])
def test_json_is_read_inside_a_callback_or_after_a_guard(wrapper):
    assert parse_json(wrapper % '{"a": "b)"}') == {"a": "b)"}


def test_a_callback_that_is_cut_short_is_refused():
    with pytest.raises(Unreadable, match="not JSON"):
        parse_json('show({"a": ["b)')


@pytest.mark.parametrize(
    ("text", "encoding", "content_type"),
    [
        ('[{"a": "서울"}]', "utf-8", "text/html; charset=ISO-8859-1"),
        ('{"a": "<meta charset=koi8-r> 서울"}', "utf-8", ""),
        ('{"a": "서울"}', "cp949", "application/json; charset=euc-kr"),
        ("a\n<meta charset=koi8-r> 서울", "utf-8", "text/csv"),
    ],
)
def test_data_is_not_decoded_by_the_rules_for_html(text, encoding, content_type):
    assert Payload(text.encode(encoding), content_type=content_type).decode()[1] == text


@pytest.mark.parametrize(
    ("path", "found"),
    [("$.s[0:1]", []), ("$.o[0]", []), ("$..이름", ["가"]), ("$.l[0].@type", ["T"]), ("$.l[?@.n =~ /x/].n", ["x"])],
)
def test_jsonpath_follows_the_rfc_and_takes_some_more_forms(path, found):
    assert parse_json_path(path)({"s": "blue", "o": {"0": 1}, "l": [{"이름": "가", "@type": "T", "n": "x"}]}) == found
