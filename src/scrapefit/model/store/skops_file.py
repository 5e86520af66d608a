"""A fitted pipeline to and from skops' format, which unlike pickle builds only the types that it is allowed to.

skops names each type by its module. This is the one file that knows where it does so, and it swaps ours for their
stored names on the way out, and back on the way in.
"""

import json
from collections.abc import Callable
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import skops.io
from sklearn.pipeline import Pipeline
from skops.io.exceptions import UnsupportedTypeException

from scrapefit.model.store.sklearn_private import SKLEARN_TYPES
from scrapefit.model.stored_names import STORED_CLASSES

# A node of skops' tree: an object's type and its state.
Node = dict[str, Any]

TREE = "schema.json"
OURS = "scrapefit"
OTHER_TYPES = ("lightgbm.basic.Booster", "numpy.dtype", *SKLEARN_TYPES)


class RetiredName(Exception):
    """The file holds an estimator that this release no longer has."""


def dump_pipeline(pipeline: Pipeline, *, check_types: bool) -> bytes:
    """The pipeline, or nothing if it could not be loaded safely. The check is slow, and needless for our own types."""
    try:
        dumped = skops.io.dumps(pipeline)
    except (UnsupportedTypeException, TypeError):
        return b""
    if check_types and not set(skops.io.get_untrusted_types(data=dumped)) <= set(_allowed_types()):
        return b""
    names = {(cls.__module__, cls.__name__): name for name, cls in STORED_CLASSES.items()}

    def with_stored_name(node: Node) -> Node:
        if name := names.get((node["__module__"], node["__class__"])):
            return node | {"__module__": OURS, "__class__": name}
        return node

    return _with_nodes_changed(dumped, with_stored_name, ZIP_DEFLATED)


def load_pipeline(dumped: bytes) -> Pipeline:
    return skops.io.loads(_with_nodes_changed(dumped, _with_module_path, ZIP_STORED), trusted=_allowed_types())


def _allowed_types() -> list[str]:
    return [*OTHER_TYPES, *(f"{cls.__module__}.{cls.__name__}" for cls in STORED_CLASSES.values())]


def _with_module_path(node: Node) -> Node:
    if node["__module__"] != OURS:
        return node
    if node["__class__"] not in STORED_CLASSES:
        raise RetiredName(node["__class__"])
    cls = STORED_CLASSES[node["__class__"]]
    return node | {"__module__": cls.__module__, "__class__": cls.__name__}


def _with_nodes_changed(dumped: bytes, change: Callable[[Node], Node], compression: int) -> bytes:
    def visit(found: dict[str, Any]) -> dict[str, Any]:
        is_node = isinstance(found.get("__module__"), str) and isinstance(found.get("__class__"), str)
        return change(found) if is_node else found

    changed = BytesIO()
    with ZipFile(BytesIO(dumped)) as source, ZipFile(changed, "w", compression, compresslevel=1) as copy:
        for name in source.namelist():
            content = source.read(name)
            copy.writestr(name, json.dumps(json.loads(content, object_hook=visit)) if name == TREE else content)
    return changed.getvalue()
