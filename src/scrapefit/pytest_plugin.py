"""`pytest --scrapefit configs/`. Every pytest run loads this module, so it does nothing until asked."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--scrapefit", action="store_true", help="check the scrapefit jobs found against their fixtures")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("scrapefit"):
        config.pluginmanager.import_plugin("scrapefit.pytest_jobs")
