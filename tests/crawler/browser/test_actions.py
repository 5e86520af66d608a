import pytest
from loopback import Answer, redirect

import scrapefit

SEARCH = """<meta charset=utf-8><form action=/search method=post>
<select id=county name=county><option value=1>Kent<option value=2>서울</select>
<select id=month name=month disabled></select>
<label><input type=checkbox name=open> Open only</label>
<input type=radio name=sort value=new checked><label><input type=radio name=sort value=old> Oldest</label>
<input id=key name=key><button id=go>Search</button></form><ul><li>unfiltered</ul>
<script>county.onchange = () => setTimeout(() => {
  month.innerHTML = '<option>-<option value=3>March';
  month.disabled = false;
}, 400)</script>"""


def test_steps_fill_a_search_that_lives_in_the_session(site, crawl, monkeypatch, tmp_path):
    monkeypatch.setenv("KEY", "a-long-secret")
    session = {}

    def search(asked):
        session.update(asked.form)
        return redirect("/results?page=1")

    def results(asked):
        page = asked.query["page"]
        link = "<a href='?page=2'>Next</a>" if page == "1" else ""
        return f"<h1>Results</h1><ul><li>{page} {' '.join(session.values())}</ul>{link}"

    site.pages = {"/": Answer(SEARCH, headers={"Set-Cookie": "id=1"}), "/search": search, "/results": results}
    controls = {"#month": "March", "label:contains(Open)": True, "[name=sort]": "Oldest", "//*[@id='key']": "${KEY}"}
    steps = [{"fill": {"#county": "{county}", **controls}}, {"click": "button:contains(Search)"}, {"wait_for": "h1"}]
    job = {"each": {"county": ["Kent", "서울"]}, "render": {"steps": steps}, "next": "a", "out": tmp_path}
    expected = [f"{page} {county} 3 on old ${{KEY}}" for county in (1, 2) for page in (1, 2)]
    assert crawl(**job)["n"].tolist() == expected
    assert session["key"] == "a-long-secret"
    assert crawl(**job, options={"offline": True})["n"].tolist() == expected
    assert not any(b"a-long-secret" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("click: '#find'", r"render\.steps\.click: `#find` gives nothing to click.*The page has: `[^`]*` \(Search\)"),
        ("fill: {'#county': Essex}", r"render\.steps\.fill.*no option 'Essex'. It has: 'Kent' \(1\), '서울' \(2\)"),
        ("wait_for: '#counti'", r"render\.steps\.wait_for: `#counti` did not appear within 3 s.*county"),
    ],
)
def test_a_step_that_cannot_be_done_names_its_line_and_what_the_page_offers(site, tmp_path, step, message):
    site.pages["/"] = SEARCH
    lines = [
        f"url: {site.url}",
        "rows: li",
        "http: {timeout: 3}",
        "render:",
        "  steps:",
        "  - wait_for: form",
        f"  - {step}",
    ]
    (tmp_path / "job.yaml").write_text("\n".join(lines))
    with pytest.raises((scrapefit.JobError, scrapefit.CrawlError), match=rf"job\.yaml:7: {message}"):
        scrapefit.crawl(tmp_path / "job.yaml", tmp_path / "out")


def test_a_secret_is_not_typed_into_another_site(site, new_site, crawl, monkeypatch):
    monkeypatch.setenv("KEY", "a-long-secret")
    other = new_site()
    site.pages["/"], other.pages["/"] = f"<script>location = '{other.url}'</script>", SEARCH
    with pytest.raises(scrapefit.JobError, match="a secret is typed only into a site that the job writes"):
        crawl(render={"steps": [{"fill": {"#key": "${KEY}"}}, {"click": "#go"}]})
    assert other.targets() == ["/"]
