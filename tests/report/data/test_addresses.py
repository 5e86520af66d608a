import pytest

from scrapefit.report.data.addresses import gives_away


@pytest.mark.parametrize(
    ("address", "value"),
    [
        ("https://a.example/sellers/anna-mueller/7", "Müller, Anna"),
        ("https://a.example/muller_gmbh", "Anna Müller"),
        ("https://a.example/lukasz-soren", "Łukasz Søren"),
        ("https://a.example/by?name=%EA%B9%80%EB%AF%BC", "김민"),
        ("https://a.example/call/01012345678", "010-1234-5678"),
        ("https://a.example/ad/sunny-flat-near-the-42", "Sunny flat near the old harbour, 3 rooms"),
        ("https://joscars.a.example/ad/1", "Jo's Cars"),
        ("https://a.example/go?to=https%3A%2F%2Fb.example%2Fp%2F9", "https://b.example/p/9"),
    ],
)
def test_a_value_is_found_however_the_address_spells_it(address, value):
    assert gives_away(address, value)


@pytest.mark.parametrize("value", ["", "7", "Anna Müller", "https://cars.example/img/7.jpg", "red with a golf bag"])
def test_a_chance_likeness_gives_nothing_away(value):
    assert not gives_away("https://cars.example/ad/golf-7", value)
