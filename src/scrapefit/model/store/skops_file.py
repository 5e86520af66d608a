"""Any estimator of scikit-learn's, in skops' format, which unlike pickle builds only the types that it is allowed to.

Importing skops imports all of scikit-learn, so this file is imported only for a model that needs it.
"""

from typing import Any
from zipfile import ZIP_DEFLATED

import skops.io
from skops.io.exceptions import UnsupportedTypeException, UntrustedTypesFoundException

from scrapefit.model.store.errors import UnsafeType
from scrapefit.model.store.sklearn_private import SKLEARN_TYPES

ALLOWED = ["numpy.dtype", *SKLEARN_TYPES]


def dump_objects(objects: list[Any]) -> bytes:
    """A zip archive, which is checked to load again."""
    try:
        dumped: bytes = skops.io.dumps(objects, compression=ZIP_DEFLATED, compresslevel=1)
    except (UnsupportedTypeException, TypeError) as error:
        raise UnsafeType(str(error)) from error
    if others := set(skops.io.get_untrusted_types(data=dumped)).difference(ALLOWED):
        raise UnsafeType(f"It holds {sorted(others)}.")
    return dumped


def load_objects(dumped: bytes) -> list[Any]:
    try:
        objects: list[Any] = skops.io.loads(dumped, trusted=ALLOWED)
    except UntrustedTypesFoundException as error:
        raise UnsafeType(str(error)) from error
    return objects
