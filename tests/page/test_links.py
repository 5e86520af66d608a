import pytest
from ada_url import join_url
from hypothesis import given
from hypothesis import strategies as st

from scrapefit.page.links import absolute

BASE = "https://a.example/shop/list?page=2"


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("..\\item\\2", "https://a.example/item/2"),
        ("\\\\B.example:443", "https://b.example/"),
        (" /it\nem/%2e%2E/a b ", "https://a.example/a%20b"),
        ("?", "https://a.example/shop/list?"),
        ("a//b;", "https://a.example/shop/a//b;"),
        ("//한글.kr/값?시=값#값", "https://xn--bj0bj06e.kr/%EA%B0%92?%BD%C3=%B0%AA#%EA%B0%92"),
        ("http://[::1]/?a[]=1", "http://[::1]/?a%5B%5D=1"),
        ("http://[bad", "http://[bad"),
        ("javascript:go('값')", "javascript:go('값')"),
    ],
)
def test_a_link_on_a_korean_page(link, address):
    assert absolute(link, BASE, "cp949") == address


@given(st.text("a1./?=~-_", max_size=12))
def test_the_quick_way_agrees_with_the_standard(link):
    if not link.startswith("//"):
        assert absolute(link, BASE) == join_url(BASE, link)
