"""Why a pipeline cannot be saved or loaded as it is."""


class UnsafeType(Exception):
    """It holds a type that is not on the lists, and so might run code."""


class RetiredName(Exception):
    """The file holds an estimator that this release no longer has."""
