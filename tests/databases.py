"""What `dataset.database` must do in any database. A test class inherits it, and supplies the fixture `url`."""

import json
from datetime import date

import pandas as pd
import pytest
import sqlalchemy as sa

import scrapefit

HOSTILE = 'x\'); DROP TABLE items; -- %s :a \\ "한"'


class DatabaseContract:
    @pytest.fixture
    def sql(self, url):
        engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)

        def run(statement):
            with engine.begin() as connection:
                result = connection.exec_driver_sql(
                    statement.replace("%", "%%") if engine.name != "sqlite" else statement
                )
                return (
                    pd.DataFrame(result.all(), columns=list(result.keys()), dtype=object)
                    if result.returns_rows
                    else None
                )

        run.columns = lambda table: {each["name"]: each["type"] for each in sa.inspect(engine).get_columns(table)}
        return run

    @pytest.fixture
    def crawl(self, url, tmp_path):
        def crawl(records, *, name="shop", table="items", dataset=None, limit=None, **keys):
            (tmp_path / f"{name}.json").write_text(json.dumps(records))
            settings = {"database": {"url": url, "table": table}, "drop": "_url", **(dataset or {})}
            job = {"url": str(tmp_path / f"{name}.json"), "rows": "$[*]", "dataset": settings, **keys}
            return scrapefit.crawl(job, tmp_path / name, limit=limit)

        return crawl

    def test_columns_have_real_types(self, crawl, sql):
        full = {"n": 2**60 + 1, "x": 0.1, "ok": True, "day": "2024-03-01", "at": "2024-03-01T09:30:00Z", "zip": "007"}
        crawl([full | {"tags": ["a", "b"]}, {"zip": "010"}])
        kinds = [sa.BigInteger, sa.Double, sa.Boolean, sa.Date, sa.DateTime, sa.Text, sa.Text]
        assert all(map(isinstance, sql.columns("items").values(), kinds))
        first, second = sql("SELECT * FROM items").to_dict("records")
        assert [first[name] for name in ("n", "x", "ok", "zip", "tags")] == [2**60 + 1, 0.1, True, "007", '["a", "b"]']
        assert str(first["day"]) == str(date(2024, 3, 1))
        assert pd.Timestamp(first["at"]) == pd.Timestamp(full["at"])
        assert [name for name, value in second.items() if value is not None] == ["zip"]

    def test_odd_names_and_cells_stay_text(self, crawl, sql):
        names = [
            "select",
            'a "b"',
            "100%",
            "%(x)s",
            ":id",
            "a?b",
            "c1",
            "가격 (원)",
            "x); DROP TABLE y; --",
            "CHECK (a",
        ]
        table = 'My "odd" table; %s'
        for count in (3, len(names), len(names)):  # created, altered, and refilled
            crawl([dict.fromkeys(names[:count], HOSTILE)], table=table)
        rows = sql('SELECT * FROM "My ""odd"" table; %s"')
        assert rows.to_dict("records") == [dict.fromkeys(names, HOSTILE)]

    def test_names_that_the_database_cannot_tell_apart_get_numbers(self, crawl, sql):
        names = ["Name", "name", "xmin", "가" * 30 + "나", "가" * 30 + "다"]
        for _ in range(2):
            crawl([{name: number for number, name in enumerate(names)}])
        rows = sql("SELECT * FROM items")
        assert (list(rows)[:2], rows.to_numpy().tolist()) == (["Name", "name_2"], [[0, 1, 2, 3, 4]])

    def test_each_good_run_leaves_the_table_equal_to_the_dataset(self, crawl, sql):
        crawl([{"id": 1, "n": 1, "old": "x"}, {"id": 2, "n": 2}])
        sql("CREATE VIEW ids AS SELECT id FROM items")
        crawl([{"id": 3, "n": 2.5, "new": "y"}])
        assert sql("SELECT * FROM items").to_dict("records") == [{"id": 3, "n": 2.5, "new": "y"}]
        assert sql("SELECT * FROM ids")["id"].tolist() == [3]

    def test_a_tracked_table_has_the_rows_that_are_gone(self, crawl, sql):
        for ids in ([1, 2], [2, 3]):
            crawl([{"id": each} for each in ids], dataset={"track": "id"})
        assert sql("SELECT _status FROM items ORDER BY id")["_status"].tolist() == ["gone", "same", "new"]

    def test_a_failed_or_limited_run_leaves_the_table(self, crawl, sql):
        crawl([{"id": 1}])
        crawl([{"id": 2}], limit=1)
        with pytest.raises(scrapefit.CrawlError):
            crawl([{"id": 2}], expect={"rows": 5})
        assert sql("SELECT id FROM items")["id"].tolist() == [1]

    def test_a_refusal_leaves_the_table_and_the_files(self, crawl, sql, tmp_path):
        crawl([{"id": 1}])
        sql("CREATE UNIQUE INDEX once ON items (id)")
        with pytest.raises(scrapefit.DataError, match=r"(?i)unique"):
            crawl([{"id": 2}, {"id": 2}])
        assert sql("SELECT id FROM items")["id"].tolist() == [1]
        assert pd.read_parquet(tmp_path / "shop/dataset.parquet")["id"].tolist() == [1]

    def test_an_interrupt_undoes_a_change_of_columns(self, crawl, sql, monkeypatch):
        def interrupt(*_):
            raise KeyboardInterrupt

        crawl([{"id": 1}])
        monkeypatch.setattr("scrapefit.dataset.database.table._storable", interrupt)
        with pytest.raises(KeyboardInterrupt):
            crawl([{"other": "x"}])
        assert sql("SELECT * FROM items").to_dict("records") == [{"id": 1}]

    def test_no_table_is_replaced_but_the_jobs_own(self, crawl, sql):
        crawl([{"id": 1}])
        with pytest.raises(scrapefit.Error, match="created by another job"):
            crawl([{"id": 2}], name="other")
        sql("ALTER TABLE items RENAME TO kept")
        sql("CREATE TABLE items (id INTEGER)")
        sql("CREATE VIEW shown AS SELECT id FROM kept")
        for table in ("items", "kept", "shown"):
            with pytest.raises(scrapefit.Error, match="it is left alone"):
                crawl([{"id": 2}], table=table)
        assert (len(sql("SELECT id FROM items")), sql("SELECT id FROM kept")["id"].tolist()) == (0, [1])
