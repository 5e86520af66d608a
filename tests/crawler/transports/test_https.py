import ssl

import pytest
import trustme
from loopback import items, raw, redirect

import scrapefit


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def secure_site(new_site, authority, monkeypatch):
    """Starts a site whose certificate names the given host. Nobody trusts its authority yet."""
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"):
        monkeypatch.delenv(name, raising=False)

    def start(certified="127.0.0.1"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(certified).configure_cert(context)
        site = new_site(tls=context)
        site.pages["*"] = lambda asked: items(asked.path[1:])
        return site

    return start


@pytest.fixture
def trusted(secure_site, authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_site_is_trusted_through_the_ca_bundle(secure_site, trusted, crawl, workers):
    site = secure_site()
    frame = crawl([site.url + "/{p}"], each={"p": "1..20"}, options={"workers": workers})
    assert frame["n"].tolist() == list(range(1, 21))
    assert len({asked.connection for asked in site.log}) < 10  # handshakes are not repeated for each page


def test_an_unknown_authority_is_refused_and_not_retried(secure_site, crawl, caplog):
    site = secure_site()
    caplog.set_level("INFO", logger="scrapefit")
    with pytest.raises(scrapefit.CrawlError, match="certificate is not trusted"):
        crawl([site.url + "/1"], http={"robots": False})
    with pytest.raises(scrapefit.PageError, match="certificate is not trusted"):
        scrapefit.select(site.url + "/1", "li")
    assert site.log == []
    assert "Retry" not in caplog.text


def test_a_certificate_for_another_host_is_refused(secure_site, trusted, crawl):
    site = secure_site(certified="other.example")
    with pytest.raises(scrapefit.CrawlError, match="certificate is not trusted"):
        crawl([site.url + "/1"])
    assert site.log == []


def test_a_redirect_from_http_is_followed(site, secure_site, trusted, crawl):
    site.pages["/"] = redirect(secure_site().url + "/7")
    assert crawl()["n"].tolist() == [7]


def test_the_deadline_holds_over_tls(secure_site, trusted, crawl):
    site = secure_site()
    site.pages["/"] = raw(b"HTTP/1.1 200 OK\r\n", *[b"X"] * 999, pause=0.05)
    with pytest.raises(scrapefit.CrawlError, match=r"no whole response within 0\.5 s"):
        crawl([site.url + "/"], http={"timeout": 0.5, "retries": 0, "robots": False})
