"""For each form, the request that we send is the one that Chromium sends."""

import re
from contextlib import closing
from typing import NamedTuple

import pytest
from loopback import Answer, Site

from scrapefit.crawler.http.client import Client
from scrapefit.crawler.http.forms import form_request
from scrapefit.crawler.request import Request
from scrapefit.crawler.secrets import Secrets
from scrapefit.job.forms import FormStep
from scrapefit.job.job import Job
from scrapefit.page.page import Page

sync_api = pytest.importorskip("playwright.sync_api")

GO = "<button id=go>찾기</button>"
MULTIPART = "method=post enctype=multipart/form-data"
AWKWARD = "서울 똠 a+b&c=d ~*'()!%20 é 😀"


class Case(NamedTuple):
    html: str
    step: dict = {}  # noqa: RUF012
    by_hand: str = "go.click()"  # what a person does for the same, as a script


def form(controls, attributes="method=post", button=GO):
    return f"<form action=/sent {attributes}>{controls}{button}</form>"


def web_form(controls):
    hidden = "".join(f"<input type=hidden name={name}>" for name in ("__EVENTTARGET", "__EVENTARGUMENT"))
    return f"""<form id=f method=post action="./list.aspx?m=1">{hidden}
    <input type=hidden name=__VIEWSTATE value="/wEP+Dw=="><input type=submit name=find value=찾기>{controls}</form>
    <script>
    function __doPostBack(target, argument) {{
      f.__EVENTTARGET.value = target; f.__EVENTARGUMENT.value = argument; f.submit();
    }}
    function WebForm_PostBackOptions(target, argument, validates, group, action, tracks, sends) {{
      Object.assign(this, {{target, argument, action, sends}});
    }}
    function WebForm_DoPostBackWithOptions(o) {{
      if (o.action) f.action = o.action;
      if (o.sends) __doPostBack(o.target, o.argument);
    }}
    </script>"""


TYPED = {"step": {"fill": {"q": AWKWARD}}, "by_hand": f'q.value = "{AWKWARD}"; go.click()'}
CLICKED = {"click": "#go"}
CASES = {
    "get": Case(f"<form action='/sent?old=1#top'><input id=q name=검색>{GO}</form>", **TYPED),
    "get with nothing": Case(form("", "")),
    "post": Case(form("<input id=q name=q>", "method=PoSt"), **TYPED),
    "multipart": Case(form("<input id=q name='a\"b 값'><input type=file name=f>", MULTIPART), **TYPED),
    "plain text": Case(form("<input id=q name=q><input name=r value=2>", "method=post enctype=text/plain"), **TYPED),
    "unknown method and enctype": Case(form("<input name=a value=가><input type=file name=f>", "method=put enctype=x")),
    "no action": Case(f"<base href=/other/><form method=post><input name=a value=1>{GO}</form>"),
    "base": Case(f"<base href=/other/><form method=post action=' to?시=서울 '><input name=a value=1>{GO}</form>"),
    "accept-charset": Case(form("<input id=q name=q>", "method=post accept-charset='nonsense euc-kr'"), **TYPED),
    "accept-charset utf-16": Case(form("<input id=q name=q>", "accept-charset=utf-16"), **TYPED),
    "charset and direction": Case(
        form("<input type=hidden name=_charset_><input name=a dirname=a.dir><p dir=rtl><input name=b dirname=b.dir>")
    ),
    "checkboxes": Case(
        form(
            "<input type=checkbox name=a checked><input type=checkbox name=b><input type=checkbox name=c value checked>"
            "<input type=hidden name=d value=0><label><input type=checkbox id=d name=d value=1> 진행 중</label>"
            "<input type=checkbox id=e name=e checked>"
        ),
        {"fill": {"진행 중": True, "e": False}},
        "d.click(); e.click(); go.click()",
    ),
    "checkbox group": Case(
        form(
            "".join(
                f"<input type=checkbox id=k{n} name=k value={n} checked><label for=k{n}>{n}층</label>" for n in "123"
            )
        ),
        {"fill": {"k": ["3층", 1]}},
        "k2.click(); go.click()",
    ),
    "radios": Case(
        form(
            "<input type=radio name=a value=1 checked><input type=radio name=a value=2 checked>"
            "<input type=radio name=b>"
            "<label><input type=radio id=c name=c value=1>매매</label><input type=radio name=c value=2 checked>"
        ),
        {"fill": {"매매": True}},
        "c.click(); go.click()",
    ),
    "list defaults": Case(
        form(
            "<select name=a><option disabled>x<option> 서울 \n 시&nbsp;</select><select name=b></select>"
            "<select name=c size=3><option>x</select><select name=d><option selected>1<option selected>2</select>"
            "<select name=e><option selected disabled>x<option>y</select>"
            "<select name=f><optgroup disabled><option>x</optgroup><option value=''>y</select>"
        )
    ),
    "list by text": Case(
        form("<label>지역: <select id=s name=s><option value=11>서울<optgroup><option value=26>부산</select></label>"),
        {"fill": {"지역": "부산"}},
        "s.value = 26; go.click()",
    ),
    "multiple lists": Case(
        form(
            "<select multiple id=s name=s><option> 가  나 <option selected>다<option value=3>라</select>"
            "<select multiple name=t><option selected>1<option>2<option selected>3</select>"
        ),
        {"fill": {"s": ["라", "가 나"]}},
        "for (const o of s.options) o.selected = !o.selected; go.click()",
    ),
    "textareas": Case(
        form("<textarea name=a>\n\n한\r\n줄\r<b>&amp;</textarea><textarea id=t name=t></textarea>"),
        {"fill": {"t": "하나\n둘"}},
        r"t.value = '하나\n둘'; go.click()",
    ),
    "line ends in multipart": Case(form("<input type=hidden name='a\nb' value='1\n2&#13;3'>", MULTIPART)),
    "typed inputs": Case(
        form(
            "<input name=a value='1\n2'><input type=email name=b value=' a@b.kr '><input type=number name=c value=x>"
            "<input type=range name=d><input type=range name=e max=10 value=99><input type=color name=f>"
            "<input type=color name=g value=#AABBCC><input type=date name=h value=2024-02-30><input type=odd name=i>"
            "<input type=datetime-local name=j value='2024-03-01 09:00:00'><input type=month name=k value=2024-03>"
            "<input type=week name=l value=2024-W09><input type=time name=m value=09:30><input type=tel name=n value=1>"
            "<input type=url name=o value=' /x '><input type=search name=p value=값>"
            "<input type=password name=q value=1>",
            "method=post novalidate",
        )
    ),
    "disabled": Case(
        form(
            "<input name=a disabled><input name=b readonly value=1><input value=nameless><output name=o>1</output>"
            "<fieldset disabled name=s><legend><input name=c value=2></legend><input name=d></fieldset>"
            "<template><input name=e></template>"
        )
    ),
    "form owners": Case(
        "<input form=f name=before value=1><form id=f method=post action=/sent><input name=a value=2>"
        "<input form=g name=theirs><input form=none name=nobodys></form><form id=g></form><input name=loose>"
        "<button form=f id=go name=go value=3></button>",
        CLICKED,
    ),
    "form in a table": Case(
        "<input name=before>\r\n<table>😀<form method=post action=/sent><tr><td><input id=q name=q>\r"
        f"<tr><td>{GO}</td></tr></form><form><tr><td><input name=other></form></table><input name=after>",
        **TYPED,
    ),
    "nested form": Case(f"<form method=post action=/sent><input name=a><form action=/no><input name=b>{GO}</form>"),
    "second form": Case(f"<form action=/no><input name=other></form>{form('<input id=q name=q>')}", **TYPED),
    "within": Case(f"<form action=/no><input name=q></form><main>{form('<input name=q>')}</main>", {"within": "main"}),
    "same name twice": Case(
        form("<input id=a name=d><input name=x><input id=b name=d>"),
        {"fill": {"d": [1, 2]}},
        "a.value = 1; b.value = 2; go.click()",
    ),
    "first submit button": Case(
        form(
            "<button type=button name=a>a</button><input type=reset name=b><input type=submit id=go name=go value=검색>"
            "<input name=after>",
            button="<button name=c value=1></button>",
        )
    ),
    "button by text": Case(
        form("<button name=do value=1>검색</button><button id=go name=do value=2><b>내려 받기</b></button>", button=""),
        {"click": "내려 받기"},
    ),
    "button without a value": Case(form("<input type=submit id=go name=go>", button="")),
    "overrides": Case(
        form(
            "<input name=a value=값>",
            "",
            "<button id=go formaction=/else formmethod=post formenctype=multipart/form-data>",
        ),
        CLICKED,
    ),
    "image button": Case(form("<input name=a>", button="<input type=image id=go name=지도 value=v alt=go>"), CLICKED),
    "nameless image button": Case(form("", button="<input type=image id=go alt=go>")),
    "no button": Case(form("<input name=a value=1>", "id=f method=post", ""), by_hand="f.requestSubmit()"),
    "list that submits": Case(
        form("<select id=s name=s onchange='this.form.submit()'><option>1<option>2</select><input type=submit name=b>"),
        {"fill": {"s": 2}},
        "s.value = 2; s.onchange()",
    ),
    "postback link": Case(
        web_form("""<a id=go href="javascript:__doPostBack(&#39;c$grid&#39;,'Page%242')">2</a>"""), CLICKED
    ),
    "postback list": Case(
        web_form(
            r"""<select id=s name=c$s onchange="javascript:setTimeout('__doPostBack(\'c$s\',\'\')', 0)">"""
            "<option>서울<option>부산</select>"
        ),
        {"fill": {"s": "부산"}},
        "s.value = '부산'; s.onchange()",
    ),
    "postback image": Case(
        web_form("""<input type=image id=go name=i onclick="__doPostBack('grid','Page$Next');return false;">"""),
        CLICKED,
    ),
    "postback with options": Case(
        web_form(
            """<a id=go href='javascript:WebForm_DoPostBackWithOptions(
            new WebForm_PostBackOptions("c$go", "", true, "", "other.aspx", false, true))'>go</a>"""
        ),
        CLICKED,
    ),
    "validating button": Case(
        web_form(
            """<input type=submit id=go name=go value=1 onclick='WebForm_DoPostBackWithOptions(
            new WebForm_PostBackOptions("go", "", true, "", "", false, false))'>"""
        ),
        CLICKED,
    ),
    "another origin": Case(f"<form method=post action=OTHER/sent><input name=a value=1>{GO}</form>"),
}


@pytest.fixture(scope="module")
def tab(chromium):
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


@pytest.fixture(scope="module")
def sites():
    with closing(Site()) as site, closing(Site()) as other:
        yield site, other


def what_was_sent(asked):
    content_type, _, boundary = asked.headers.get("Content-Type", "").partition("; boundary=")
    body = re.sub(re.escape(boundary).encode(), b"BOUNDARY", asked.body) if boundary else asked.body
    return asked.method, asked.target, content_type, body, asked.headers.get("Origin"), asked.headers.get("Referer")


@pytest.mark.parametrize("encoding", ["utf-8", "euc-kr"])
@pytest.mark.parametrize("name", CASES)
def test_the_request_is_chromiums(name, encoding, tab, sites):
    case, (site, other), sent = CASES[name], sites, []
    html = "<!doctype html><link rel=icon href=data:,>" + case.html.replace("OTHER", other.url)
    body = html.encode("cp949" if encoding == "euc-kr" else encoding, "xmlcharrefreplace")

    def answer(asked):
        if (asked.method, asked.target) == ("GET", "/forms/page?n=1"):
            return Answer(body, headers={"Content-Type": f"text/html; charset={encoding}"})
        sent.append(what_was_sent(asked))
        return "<link rel=icon href=data:,>Sent"

    site.pages["*"] = other.pages["*"] = answer
    url = f"{site.url}/forms/page?n=1"
    tab.goto(url)
    with tab.expect_navigation():
        tab.evaluate(f"() => {{ {case.by_hand} }}")

    secrets = Secrets({})
    with closing(Client(Job(url=url, http={"rate": "unlimited", "robots": False}).http, secrets)) as client:
        page = Page(client.fetch_page(Request(url)))
        client.fetch(form_request(page, FormStep(**case.step), secrets=secrets))
    chromiums, ours = sent
    assert ours == chromiums
