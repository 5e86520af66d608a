import json

import pytest
import yaml

import scrapefit

APP = """<nav id=menu></nav><main id=list></main><button id=on>Next</button><script>
let page = 0;
const get = async (path) => (await fetch(path)).json();
get('/api/menu').then((links) => menu.innerHTML = links.map((link) => `<a href=#>${link.label}</a>`).join(''));
async function turn() {
  const answer = await get(`/api/v2/lamps?page=${++page}`);
  list.innerHTML = answer.items.map((lamp) => `<div class=card><h2>${SHOWN}</h2><b>£${lamp.price}</b></div>`).join('');
  on.disabled = page == 2;
}
on.onclick = turn; turn();
</script>"""


@pytest.fixture
def app(site, chromium):
    def lamps(asked):
        first = 3 * int(asked.query["page"])
        return json.dumps({"items": [{"name": f"Lamp {n}", "price": n, "stock": 7} for n in range(first, first + 3)]})

    def draft(shown):
        site.pages["/"] = APP.replace("SHOWN", shown)
        return yaml.safe_load(scrapefit.draft_job(f"{site.url}/", render=True))

    site.pages["/api/menu"] = json.dumps([{"label": f"Section {n}", "rank": n} for n in range(30)])
    site.pages["/api/v2/lamps"] = lamps
    return draft


def test_the_json_behind_the_records_is_preferred_to_the_page_and_to_a_menu_s(app):
    job = app("lamp.name")
    assert (job["render"], job["rows"]) == ({"capture": r"/api/v\d+/lamps(\?|$)"}, "$.items")
    rows = scrapefit.crawl(job | {"http": {"rate": "unlimited"}})
    assert list(rows["price"]) == [3, 4, 5, 6, 7, 8] and set(rows["stock"]) == {7}


def test_json_that_the_page_does_not_show_is_left(app):
    job = app("'Item ' + lamp.price * 11")
    assert (job["render"], job["rows"], job["next"]) == (True, "div.card", 'button:contains("Next")')
