import scrapefit


def test_the_outlined_copy_has_no_scripts():
    page = "<body onload=f()><script>f()</script><a href=' javascript:f()'>가</a><iframe src=x></iframe><p>나"
    copy = scrapefit.try_selector(page, "p").outlined()
    assert "f()" not in copy and "<iframe" not in copy
    assert [match.text for match in scrapefit.select(copy, "[data-scrapefit-match]")] == ["나"]
