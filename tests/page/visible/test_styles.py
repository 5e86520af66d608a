import pytest
from hypothesis import given
from hypothesis import strategies as st

import scrapefit
from scrapefit.page.visible.media import media_applies

MARKUP = '<p id=x>a <span id=s class="old md:wide" {}>b <i>c</i></span>'


@pytest.mark.parametrize(
    ("css", "attributes", "seen"),
    [
        (".old{display:none}", "", "a"),
        (".other{display:none} .old::before{display:none} .old:hover{display:none}", "", "a b c"),
        (".old{display:none} .old{display:inline}", "", "a b c"),
        ("#s{display:none} .old{display:inline}", "", "a"),
        (".old{display:none}", "style='display:inline'", "a b c"),
        (".old{display:none!important}", "style='display:inline'", "a"),
        (".old{display:inline!important}", "style='display:none'", "a b c"),
        (".old{display:inline}", "hidden", "a b c"),
        ("@media print{.old{display:none}}", "", "a b c"),
        ("@media (max-width:600px){.old{display:none}}", "", "a b c"),
        (r".old{display:none} @media (min-width:48rem){.md\:wide{display:inline}}", "", "a b c"),
        ("@layer b, a; @layer a{.old{display:none}} @layer b{#s{display:inline}}", "", "a"),
        ("span{display:inline} @layer a{#s{display:none}}", "", "a b c"),
        ("p{color:red; .old{ i{display:none} }}", "", "a b"),
        (".old{visibility:hidden} i{visibility:visible}", "", "a c"),
        ('/* .old{display:none} */ p{content:"}"} i{display:none', "", "a b"),
        (".old, :-moz-any(b){display:none}", "", "a b c"),
        ("@container (width > 1px){.old{display:none}} :not(:defined){display:none}", "", "a b c"),
        (".old{position:absolute;clip:rect(0 0 0 0)}", "", "a"),
    ],
)
def test_the_pages_own_styles_cascade(css, attributes, seen, engine):
    page = f"<!doctype html><style>{css}</style>{MARKUP.format(attributes)}"
    assert scrapefit.select(page, "#x", engine=engine)[0].text == seen


@pytest.mark.parametrize("sheet", ["<style media=print>{}</style>", "<body><noscript><style>{}</style></noscript>"])
def test_a_sheet_for_other_readers_hides_nothing(sheet):
    assert scrapefit.select(sheet.format("span{display:none}") + MARKUP.format(""), "#x")[0].text == "a b c"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("only screen and (min-width: 768px)", True),
        ("not all and (min-width:640px)", False),
        ("print, (400px <= width <= 700px)", False),
        ("(prefers-color-scheme: dark)", False),
        ("(min-resolution: 2dppx)", None),
    ],
)
def test_media_queries_are_answered_for_a_desktop(query, answer):
    assert media_applies(query) is answer


PIECES = [*"{};,&\"'\\()[]", "/*", "*/", "@media ", "@layer ", "not ", ".old", "display:none", "width<", "!important"]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_stylesheet_breaks_the_reading_of_its_page(css):
    assert scrapefit.select(f"<style>{css}</style>{MARKUP.format('')}", "#x")[0].text in ("a", "a b", "a b c")


def test_a_shadow_root_shows_its_slots_and_keeps_its_styles_to_itself(engine):
    page = """<style>.out{display:none}</style><x-a id=x><template shadowrootmode=open><style>.in{display:none}</style>
    A <i class=out>B</i> <i class=in>no</i> <slot name=p>no</slot>
    <x-b><template shadowrootmode=open>[<slot></slot>]</template><slot></slot></x-b> <slot name=z>F</slot>
    </template>D<b class=in slot=p>C</b><b slot=q>no</b><b class=out>no</b></x-a>"""
    assert scrapefit.select(page, "#x", engine=engine)[0].text == "A B C [D] F"
    assert [found.text for found in scrapefit.select(page, "x-a i.out, x-a > [slot=p]", engine=engine)] == ["B", "C"]
