import logging
import os
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from scrapefit.terminal_text import printable


@given(st.text(st.characters()))
def test_no_text_can_steer_a_terminal(text):
    shown = printable(text)
    assert len(shown.splitlines()) <= 1
    assert not {"\x1b", "\x9b", "\r", "\u202e"}.intersection(shown)
    shown.encode()


def test_ordinary_text_is_left_alone():
    assert printable("3억\u00a05,000 € 👩\u200d🔬") == "3억\u00a05,000 € 👩\u200d🔬"


def test_a_page_cannot_steer_the_terminal_through_any_command(cli, tmp_path):
    (tmp_path / "page.html").write_text("<table><tr><th>a\x1b[2J<th>b<tr><td>x\x1b[2J<td>1</table>")
    (tmp_path / "job.yaml").write_text("url: page.html\ntable: table\n")
    for command in (["select", "page.html", "td"], ["tables", "page.html"], ["crawl", "job.yaml", "-v"]):
        output = cli(*command).output
        assert "\\x1b[2J" in output
        assert "\x1b" not in output


def test_verbose_shows_the_log_of_that_command_alone(cli, monkeypatch):
    monkeypatch.setattr(
        "scrapefit.job.loading.json_schema.job_schema", lambda: logging.getLogger("scrapefit.job").info("chosen")
    )
    assert cli("-v", "schema", "-v").stderr.count("chosen") == 1
    assert "chosen" not in cli("schema").stderr


def test_a_pipe_gets_utf_8_whatever_the_code_page():
    command = [sys.executable, "-m", "scrapefit", "select", "<p>Łódź 서울", "p"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp437"}, check=True)
    assert "Łódź 서울" in done.stdout.decode()
