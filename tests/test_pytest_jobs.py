import subprocess
import sys

FILES = {
    "indented.yaml": '{\n  "url": "page.html",\n  "rows": "li",\n  "fixtures": "absent"\n}',
    "malformed.yaml": "url: page.html\nrows: > li\n",
    "mkdocs.yaml": "site:\n  url: https://docs.example\n",
    "several.yaml": "kind: Service\n---\nkind: Pod\n",
}


def test_jobs_are_found_in_any_layout_and_other_files_are_left_alone(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "pytest", "--scrapefit", "--quiet", "--tb=no", "-rf", "."]
    lines = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.splitlines()
    failed = [line.split()[1].partition("::")[0] for line in lines if line.startswith("FAILED")]
    assert failed == ["indented.yaml", "malformed.yaml"]
