"""The error tree. Each message says what went wrong, where, and how to fix it."""


class Error(Exception):
    """The root of every error that scrapefit raises."""


class UsageError(Error):
    """The call itself is wrong, so nothing ran. The command line exits with 2."""


class JobError(UsageError):
    """A job cannot be read, or one of its settings is wrong."""


class SelectorError(UsageError):
    """A CSS selector or JSON path is malformed."""


class PageError(Error):
    """A page cannot be read, or does not hold what the rules ask for."""


class CrawlError(Error):
    """Pages could not be had, or the crawl's folder cannot be used."""


class DataError(Error):
    """Rows cannot be typed, shaped or stored, or they fail an expectation."""


class ModelError(Error):
    """A model cannot be trained on, loaded from or applied to what was given."""


class DataWarning(UserWarning):
    """Something about the data that its reader should know, such as cells that fit no type."""
