"""`model.skops`: a fitted pipeline as a zip archive, from which only listed types are ever built.

Our own estimators hold nothing but data. They are a tree in `pipeline.json`, under their stored names, with their
arrays beside it. Whatever else a pipeline holds is left to skops, whose files share the archive.
"""

import json
from io import BytesIO
from pkgutil import resolve_name
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from sklearn.pipeline import Pipeline

from scrapefit.model.store.errors import RetiredName
from scrapefit.model.store.sklearn_private import PLAIN_TYPES, TREE
from scrapefit.model.stored_names import STORED_CLASSES

PIPELINE, SKOPS_SCHEMA = "pipeline.json", "schema.json"


def dump_pipeline(pipeline: Pipeline) -> bytes:
    """Raises `UnsafeType` if it could not be loaded again."""
    writer, dumped = _Writer(), BytesIO()
    tree = writer.node(pipeline)
    if writer.others:
        from scrapefit.model.store.skops_file import dump_objects

        dumped.write(dump_objects(writer.others))
    with ZipFile(dumped, "a", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(PIPELINE, json.dumps(tree))
        for number, array in enumerate(writer.arrays):
            with archive.open(f"arrays/{number}.npy", "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
    return dumped.getvalue()


def load_pipeline(dumped: bytes) -> Pipeline:
    with ZipFile(BytesIO(dumped)) as archive:
        others = []
        if SKOPS_SCHEMA in archive.namelist():
            from scrapefit.model.store.skops_file import load_objects

            others = load_objects(dumped)
        return json.loads(archive.read(PIPELINE), object_hook=_Reader(archive, others).value)


class _Writer:
    """Turns values into JSON, in which every mapping is a node that says what it stands for."""

    def __init__(self) -> None:
        self.arrays: list[Any] = []
        self.others: list[Any] = []
        self._stored_names = {cls: name for name, cls in STORED_CLASSES.items()}

    def node(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if kind is list:
            return [self.node(item) for item in value]
        if kind is tuple:
            return {"tuple": self.node(list(value))}
        if kind is dict:
            return {"keys": self.node(list(value)), "values": self.node(list(value.values()))}
        if kind is np.ndarray and value.dtype == object and value.ndim == 1:
            return {"cells": self.node(list(value))}
        if (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
            self.arrays.append(value)
            return {"array" if kind is np.ndarray else "scalar": len(self.arrays) - 1}
        path = f"{kind.__module__}.{kind.__name__}"
        if path == TREE:
            _, shape, state = value.__reduce__()
            return {"tree": self.node(shape), "state": self.node(state)}
        if kind in self._stored_names or path in PLAIN_TYPES:
            return {"object": self._stored_names.get(kind, path), "state": self.node(value.__getstate__() or {})}
        self.others.append(value)
        return {"skops": len(self.others) - 1}


class _Reader:
    def __init__(self, archive: ZipFile, others: list[Any]) -> None:
        self._archive = archive
        self._others = others

    def value(self, node: dict[str, Any]) -> Any:
        """What a node stands for. The nodes inside it have been read already."""
        match node:
            case {"tuple": items}:
                return tuple(items)
            case {"keys": keys, "values": values}:
                return dict(zip(keys, values, strict=True))
            case {"cells": cells}:
                return np.fromiter(cells, dtype=object)
            case {"array": number}:
                return self._array(number)
            case {"scalar": number}:
                return self._array(number)[()]
            case {"tree": shape, "state": state}:
                return _with_state(resolve_name(TREE)(*shape), state)
            case {"object": name, "state": state}:
                return _with_state(object.__new__(_listed_class(name)), state)
            case {"skops": number}:
                return self._others[number]
        raise ValueError(f"{PIPELINE} has a node with the keys {list(node)}")

    def _array(self, number: int) -> Any:
        with self._archive.open(f"arrays/{number}.npy") as file:
            return np.lib.format.read_array(file, allow_pickle=False)


def _listed_class(name: str) -> Any:
    if name in PLAIN_TYPES:
        return resolve_name(name)
    if name not in STORED_CLASSES:
        raise RetiredName(name)
    return STORED_CLASSES[name]


def _with_state(blank: Any, state: dict[str, Any]) -> Any:
    if hasattr(blank, "__setstate__"):
        blank.__setstate__(state)
    else:
        vars(blank).update(state)
    return blank
