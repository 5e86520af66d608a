"""A Django admin's filtered list and its CSV export, by each of the three ways to be logged in."""

import subprocess

import pytest
import requests
import yaml

LIST = """\
url: SITE/admin/shop/lamp/?kind__exact=floor
table: "#result_list"
next: .this-page + a
http:
  rate: 20
"""
EXPORT = """\
url: SITE/admin/shop/lamp/?kind__exact={filter}
each: {filter: [desk, floor, wall]}
submit:
  fill: {action: Export as CSV, _selected_action: true, select_across: 1}
http:
  rate: 10
"""
LOGIN = """\
login:
  url: /admin/login/?next=/admin/
  fill: {Username: clerk, Password: "${SHOP_PASSWORD}"}
"""


def by_login(django, tmp_path):
    return LOGIN, None


def by_cookies(django, tmp_path):
    """curl writes the same cookies.txt as a browser's extension."""
    jar, url = tmp_path / "cookies.txt", f"{django.url}/admin/login/"
    curl = ["curl", "--silent", "--fail", "--noproxy", "*", "--cookie", jar, "--cookie-jar", jar, url]
    subprocess.run(curl, check=True, capture_output=True)
    fields = {"username": django.user, "password": django.password, "csrfmiddlewaretoken": jar.read_text().split()[-1]}
    subprocess.run([*curl, *(f"-F{name}={value}" for name, value in fields.items())], check=True, capture_output=True)
    return f"  cookies: {jar}\n", None


def by_session(django, tmp_path):
    session, url = requests.Session(), f"{django.url}/admin/login/?next=/admin/"
    token = session.get(url).cookies["csrftoken"]
    session.post(url, {"username": django.user, "password": django.password, "csrfmiddlewaretoken": token})
    return "", session


@pytest.mark.parametrize("way_in", [by_login, by_cookies, by_session])
@pytest.mark.parametrize(
    ("job", "kinds"), [(LIST, ["floor"]), (EXPORT, ["desk", "floor", "wall"])], ids=["list", "export"]
)
def test_the_rows_are_the_databases(django, every_way, tmp_path, monkeypatch, job, kinds, way_in):
    monkeypatch.setenv("SHOP_PASSWORD", django.password)
    more_lines, session = way_in(django, tmp_path)
    job = job.replace("SITE", django.url) + more_lines
    assert len(job.splitlines()) <= 15
    wanted = django.lamps[django.lamps["kind"].isin(kinds)].sort_values(["kind", "id"])
    for frame in every_way(yaml.safe_load(job), killed_after=8 if way_in is by_login else 5, session=session):
        assert frame.rename(columns=str.lower)[list(wanted)].to_numpy().tolist() == wanted.to_numpy().tolist()
