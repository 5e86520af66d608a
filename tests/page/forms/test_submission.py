import pytest

from scrapefit.page.forms.errors import FormError
from scrapefit.page.forms.submission import submit, submit_by
from scrapefit.page.page import Page
from scrapefit.page.payload import Payload

SEARCH = """<form id=search method=post><input type=hidden name=__VIEWSTATE value=v>
<label for=c>County *</label>
<select id=c name=ctl$c><option value=1>Kent<option value=2>Avon<option value=3>Avon</select>
<select name=month disabled></select><input type=file name=scan>
<input name=low title=Price><input name=high title=Price>
<label><input type=radio name=deal value=s>Sale</label><label><input type=radio name=deal value=r>Rent</label>
<input type=submit id=find name=find value=Find><button id=off disabled>Export</button>
<span class=next><a href="javascript:__doPostBack('grid','Page$Next')">Next</a></span>
<a class=last disabled href="javascript:__doPostBack('grid','Page$Last')">Last</a><a class=plain href=/2>2</a></form>"""


def page_of(html):
    return Page(Payload.from_text(html, "https://a.example/search"))


@pytest.mark.parametrize(
    ("step", "key", "says"),
    [
        ({"fill": {"country": ["Kent"]}}, ("fill", "country"), "ctl$c ('County *'), month, scan"),
        ({"fill": {"county": ["Essex"]}}, ("fill", "county"), "'Kent' (1), 'Avon' (2)"),
        ({"fill": {"c": ["Avon"]}}, ("fill", "c"), "several options"),
        ({"fill": {"c": ["1", "2"]}}, ("fill", "c"), "cannot hold 2"),
        ({"fill": {"deal": ["Swap"]}}, ("fill", "deal"), "'Sale' (s), 'Rent' (r)"),
        ({"fill": {"deal": ["s", "r"]}}, ("fill", "deal"), "cannot hold 2"),
        ({"fill": {"month": ["1"]}}, ("fill", "month"), "earlier step"),
        ({"fill": {"scan": ["/etc/hosts"]}}, ("fill", "scan"), "takes a file"),
        ({"fill": {"Price": ["1"]}}, ("fill", "Price"), "low, high"),
        ({"fill": {}, "click": "#go"}, ("click",), "'Find' (#find), 'Export' (#off), 'Next'"),
        ({"fill": {}, "click": "Go on!"}, ("click",), "no submit button"),
        ({"fill": {}, "click": "#off"}, ("click",), "disabled"),
        ({"fill": {}, "within": "#other"}, ("within",), 'form[id="search"]'),
    ],
)
def test_an_error_names_the_setting_and_what_the_page_offers(step, key, says):
    with pytest.raises(FormError) as raised:
        submit(page_of(SEARCH), **step)
    assert raised.value.key == key
    assert says in str(raised.value)


@pytest.mark.parametrize("html", ["<input name=q>", "<form action='javascript:go()'>", "<form method=dialog>"])
def test_a_form_that_needs_a_script_says_so(html):
    with pytest.raises(FormError, match="render"):
        submit(page_of(html), fill={})


def test_true_ticks_every_checkbox_of_a_group():
    page = page_of("<form><input type=checkbox name=row value=7><input type=checkbox name=row value=9>")
    assert submit(page, fill={"row": ["true"]}).fields == [("row", "7"), ("row", "9")]


def test_a_pager_sends_the_form_around_it():
    page = page_of(SEARCH)
    fields = dict(submit_by(page, page.select(".next")[0]).fields)
    assert (fields["__EVENTTARGET"], fields["__EVENTARGUMENT"], fields["__VIEWSTATE"]) == ("grid", "Page$Next", "v")
    assert "find" not in fields
    assert ("find", "Find") in submit_by(page, page.select("#find")[0]).fields


@pytest.mark.parametrize("selector", ["#off", ".last", ".plain", "#c"])
def test_what_is_disabled_or_no_button_sends_nothing(selector):
    page = page_of(SEARCH)
    assert submit_by(page, page.select(selector)[0]) is None
