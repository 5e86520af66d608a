import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[3]
SHOP = ROOT / "fixtures/selectors/shop.html"


def test_select_shows_text_path_and_line(cli):
    Path("a.html").write_text("<ul id=list>\n<li>one\n<li>two\x1b[2J</ul>")
    assert cli("select", "a.html", "li").stdout.endswith("two\\x1b[2J\n      line 3: #list > li:nth-of-type(2)\n")
    assert cli("select", "a.html", "p").exit_code == 1


def test_select_loads_nothing_heavy():
    code = (
        f"import sys; from scrapefit.cli import main; main(['select', {str(SHOP)!r}, 'h1'], standalone_mode=False);"
        "sys.exit(len({'pandas', 'pydantic', 'requests'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_the_guide_shows_exactly_the_checked_selectors():
    checks = yaml.load((SHOP.parent / "checks.yaml").read_bytes(), yaml.BaseLoader)["pages"]["shop.html"]
    guide = (ROOT / "docs/selectors.md").read_text(encoding="utf-8")
    shown = re.findall(r"^\| `(.+?)` \| .+? \| (.+?) \|$", guide, re.MULTILINE)
    assert {css: re.findall("`(.+?)`", texts) for css, texts in shown} == {
        check["selector"]: check["texts"] for check in checks
    }
