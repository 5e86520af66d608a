"""The manual's examples, run as a reader would run them."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import scrapefit
from scrapefit.cli import main
from scrapefit.job.job import DatasetSettings, Expect, Http, Job
from scrapefit.job.loading.load import load_job
from scrapefit.job.model import ModelSettings
from scrapefit.job.render import Render
from scrapefit.job.rules import FieldRule

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLE = re.compile(r"^```(yaml|console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(PAGES[page])], ids=lambda page: page.name)
def test_examples(page, cli, tmp_path):
    for folder in ("configs", "fixtures"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    names = {}
    for language, text in EXAMPLE.findall(PAGES[page]):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
        elif language == "console":
            run_commands(text, cli)
        elif not text.startswith("version:"):
            named = re.match(r"# (\S+\.yaml)", text)
            (job := Path(named[1] if named else "example.yaml")).write_text(text, encoding="utf-8")
            assert load_job(job).blocks[0].addresses


def run_commands(text, cli):
    """A line without `$` must be in the output of the command above it."""
    for command, shown in re.findall(r"^\$ scrapefit (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
        arguments, _, saved_as = command.partition(" > ")
        result = cli(*shlex.split(arguments, comments=True))
        assert result.exit_code == 0, result.output
        assert all(line in result.output for line in shown.splitlines()), result.output
        if saved_as:
            Path(saved_as).write_text(result.stdout, encoding="utf-8")


@pytest.mark.parametrize(
    ("cells", "become"), re.findall(r"^\| (`.*`) \| (.*) \|$", PAGES[ROOT / "docs/typing.md"], re.MULTILINE)
)
def test_the_table_of_types(cells, become):
    cells = re.findall("`(.*?)`", cells)
    column = scrapefit.read_table("<table><tr><th>x" + "".join(f"<tr><td>{cell}" for cell in cells))["x"]
    shown = " ".join("missing" if pd.isna(value) else f"`{str(value).removesuffix(' 00:00:00')}`" for value in column)
    assert ("text" if column.tolist() == cells else shown) == become


def test_every_key_command_and_function_is_documented():
    manual = "".join(PAGES.values())
    blocks = (Job, Http, DatasetSettings, Expect, ModelSettings, Render, FieldRule)
    keys = [field.alias or name for block in blocks for name, field in block.model_fields.items()]
    names = [name for name in scrapefit.__all__ if name != "__version__"]
    assert [word for word in [*keys, *names] if not re.search(rf"`(scrapefit\.)?{word}[`(]", manual)] == []
    assert [name for name in main.commands if f"`scrapefit {name}" not in manual] == []


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", text):
            assert (page.parent / target).exists(), (page.name, target)
            if heading:
                titles = re.findall("^#+ (.*)", PAGES[(page.parent / target).resolve()], re.MULTILINE)
                assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
