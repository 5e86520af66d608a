"""`dataset.database` against a real PostgreSQL, which asks for a password."""

import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
from databases import DatabaseContract
from servers import free_port, serving

PASSWORD = "s3cret@:/%#word"
NAMES = (f"shop_{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def port():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    port, user = free_port(), "postgres" if os.geteuid() == 0 else None  # it will not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)
        options = ["-D", "data", "-U", "monitor", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync"]
        subprocess.run([initdb, *options, "--no-locale"], cwd=folder, user=user, check=True, capture_output=True)
        command = [Path(initdb).with_name("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        with serving(command, port, cwd=folder, user=user):
            while psycopg.pq.PGconn.ping(f"host=127.0.0.1 port={port}".encode()) == psycopg.pq.Ping.REJECT:
                time.sleep(0.05)  # it listens before it lets anybody in
            yield port


class TestPostgres(DatabaseContract):
    @pytest.fixture
    def url(self, port):
        server, name = f"postgresql://monitor:{quote(PASSWORD, safe='')}@127.0.0.1:{port}", next(NAMES)
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def test_grants_and_indexes_outlast_a_change_of_columns(self, crawl, sql):
        crawl([{"id": 1}])
        sql("CREATE INDEX by_id ON items (id); GRANT SELECT ON items TO PUBLIC")
        crawl([{"id": 1, "note": "a\0b"}])
        assert sql("SELECT note FROM items")["note"].tolist() == ["a\N{REPLACEMENT CHARACTER}b"]
        assert len(sql("SELECT * FROM pg_indexes WHERE indexname = 'by_id'")) == 1
        assert sql("SELECT has_table_privilege('public', 'items', 'SELECT') AS may")["may"][0]

    def test_the_url_may_name_a_schema(self, url, sql, cli):
        sql("CREATE SCHEMA prices")
        for _ in range(2):
            assert cli("crawl", job_with(f"{url}?options=-csearch_path%3Dprices")).exit_code == 0
        assert len(sql("SELECT * FROM prices.items")) == 2

    @pytest.mark.parametrize("is_right", [True, False])
    @pytest.mark.parametrize("form", ["written out", "a variable", "all a variable", "a parameter"])
    def test_the_password_is_in_no_file_or_message(self, url, cli, monkeypatch, form, is_right):
        password, written = PASSWORD if is_right else "s3cret-but-wrong", quote(PASSWORD, safe="")
        whole = url.replace(written, quote(password, safe=""))
        monkeypatch.setenv("DB_PASSWORD", password)
        monkeypatch.setenv("DB_URL", whole)
        urls = {
            "written out": whole,
            "a variable": url.replace(written, "${DB_PASSWORD}"),
            "all a variable": "${DB_URL}",
            "a parameter": url.replace(f":{written}", "") + "?password=${DB_PASSWORD}",
        }
        result = cli("run", job_with(urls[form]), "-v")
        assert ("Wrote the table" if is_right else "password authentication failed") in result.output
        assert "s3cret" not in result.output
        files = [path for path in Path("out").rglob("*") if path.is_file()]
        assert bool(files) == is_right
        assert [path for path in files if b"s3cret" in path.read_bytes()] == []


def job_with(url):
    Path("rows.csv").write_text("sku,price\na,1\nb,2\n")
    dataset = {"track": "sku", "database": {"url": url, "table": "items"}}
    Path("job.yaml").write_text(json.dumps({"url": "rows.csv", "dataset": dataset}))
    return "job.yaml"
