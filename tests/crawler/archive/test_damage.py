import random
import sqlite3
from contextlib import closing, suppress

import pytest
from loopback import Answer, items

import scrapefit
from scrapefit.crawler.archive import Archive, Record

RECORDS = {f"key{n}": Record(200, f'{{"n": {n}}}', random.Random(n).randbytes(9000 if n < 4 else 40)) for n in range(8)}
RECORDS["gone"] = Record.without_page(404, "HTTP 404")
SQLITE_PAGE = 16384  # the first holds the file's header and its schema


def store(archive):
    archive.begin("job", fresh=True)
    for key, record in RECORDS.items():
        archive.put(key, record)
    archive.commit()


def test_no_flipped_bit_gives_another_page_and_the_next_run_mends_it(tmp_path):
    path = tmp_path / "archive.sqlite"
    with closing(Archive(path)) as archive:
        store(archive)
        started = archive.started
    whole, rng = path.read_bytes(), random.Random(0)
    bodies = b"".join(record.body for record in RECORDS.values())
    used = [at for at in range(len(whole)) if whole[at] or at % SQLITE_PAGE < 16]
    structure = [at for at in used if whole[at : at + 6] not in bodies]
    noticed = 0
    for at in rng.sample(structure, 250) + rng.sample(used, 20):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
        with suppress(scrapefit.CrawlError), closing(Archive(path)) as archive:
            archive.look_back()
            assert archive.started == started
            found = {key: archive.get(key) for key in RECORDS}
            assert all(found[key] in (None, record) for key, record in RECORDS.items())
            noticed += found != RECORDS
        if at >= SQLITE_PAGE:
            with closing(Archive(path)) as archive:
                assert all(archive.get(key) == RECORDS[key] for key in archive.begin("job", fresh=False))
                store(archive)
                assert {key: archive.get(key) for key in RECORDS} == RECORDS
    assert noticed > 50


def test_a_damaged_page_is_named_offline_and_fetched_whole_online(site, crawl, tmp_path):
    page = Answer(items(7), headers={"ETag": '"1"'})
    site.pages["/"] = lambda asked: Answer(status=304) if "If-None-Match" in asked.headers else page
    crawl(out=tmp_path)
    with closing(sqlite3.connect(tmp_path / "archive.sqlite")) as database, database:
        (body,) = database.execute("SELECT body FROM pages").fetchone()
        database.execute("UPDATE pages SET body = ?", (body.replace(b"7", b"6"),))
    with pytest.raises(scrapefit.CrawlError, match=r"damaged.*without --offline"):
        crawl(out=tmp_path, options={"offline": True})
    assert crawl(out=tmp_path)["n"].tolist() == [7]
    assert crawl(out=tmp_path, options={"offline": True})["n"].tolist() == [7]
