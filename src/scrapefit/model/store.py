"""A model on disk: `model.json` describes it, `model.skops` is its pipeline and `model.parquet` its rows."""

import hashlib
import json
import warnings
from contextlib import ExitStack
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED

import numpy as np
import pandas as pd
import skops.io
from skops.io.exceptions import UnsupportedTypeException, UntrustedTypesFoundException

from scrapefit.atomic import replacing
from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.errors import DataWarning, ModelError
from scrapefit.job.model import ModelSettings
from scrapefit.model.fitting import fit_model
from scrapefit.model.model import Model
from scrapefit.model.target import Target
from scrapefit.model.trusted import TRUSTED_TYPES
from scrapefit.model.uncertainty import Margins
from scrapefit.version import VERSION

FORMAT = 1
MANIFEST, PIPELINE, ROWS = "model.json", "model.skops", "model.parquet"
PART = "_scrapefit_part"


def save_model(model: Model, folder: Path) -> None:
    """All three files are drafted before any is replaced."""
    parts = np.zeros(len(model.frame), np.int8)
    parts[model.train], parts[model.test] = 1, 2
    rows = model.frame.assign(**{PART: parts})
    rows.attrs = {}
    with ExitStack() as drafts:
        draft = {name: drafts.enter_context(replacing(folder / name)) for name in (MANIFEST, PIPELINE, ROWS)}
        draft[PIPELINE].write_bytes(_dumped(model))
        rows.to_parquet(draft[ROWS], index=False)
        manifest = {
            "format": FORMAT,
            "versions": _versions(),
            "sha256": {name: _digest(draft[name]) for name in (PIPELINE, ROWS)},
            "settings": model.settings.model_dump(exclude_defaults=True),
            "schema": model.dataset.schema.to_dict(),
            "notes": list(model.dataset.notes),
            "given_test": model.given_test,
            "target": model.target and asdict(model.target),
            "margins": model.margins and asdict(model.margins),
            "metrics": model.metrics,
        }
        draft[MANIFEST].write_text(json.dumps(manifest, ensure_ascii=False, default=_plain), encoding="utf-8")


def _dumped(model: Model) -> bytes:
    """The pipeline, or nothing if it could not be loaded safely; it is then fitted again on loading."""
    try:
        dumped = skops.io.dumps(model.pipeline, compression=ZIP_DEFLATED, compresslevel=1)
    except (UnsupportedTypeException, TypeError):
        return b""
    is_ours = model.settings.algorithm == "auto" and not model.settings.params
    return dumped if is_ours or set(skops.io.get_untrusted_types(data=dumped)) <= set(TRUSTED_TYPES) else b""


def load_model(folder: Path) -> Model:
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"There is no model in {folder}: {MANIFEST} is not there. `scrapefit train` writes one.")
    try:
        return _read(folder, json.loads((folder / MANIFEST).read_text(encoding="utf-8")))
    except UntrustedTypesFoundException as error:
        raise ModelError(f"{folder / PIPELINE} was not loaded, since it could run code. {error}") from error
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ModelError(f"The model in {folder} is damaged ({error}). Train it again.") from error


def _read(folder: Path, manifest: dict[str, Any]) -> Model:
    if manifest["format"] > FORMAT:
        raise ModelError(
            f"The model in {folder} has format {manifest['format']}, and this scrapefit reads up to {FORMAT}. "
            "Upgrade scrapefit, or train the model again."
        )
    for name in (PIPELINE, ROWS):
        if _digest(folder / name) != manifest["sha256"][name]:
            raise ValueError(f"{name} is not the file that {MANIFEST} was saved with")
    rows = pd.read_parquet(folder / ROWS)
    parts = rows.pop(PART).to_numpy()
    dataset = Dataset(rows, Schema.from_dict(manifest["schema"]), manifest["notes"])
    settings = ModelSettings.model_validate(manifest["settings"])
    if moved := [f"{name} {was}" for name, was in manifest["versions"].items() if was != _versions().get(name)]:
        message = (
            f"The model in {folder} was saved with {' and '.join(moved)}, so it is being fitted again on its saved "
            "rows. Save or train it again to skip this wait."
        )
        warnings.warn(message, DataWarning, stacklevel=4)
    if moved or not (folder / PIPELINE).stat().st_size:
        return fit_model(dataset, settings, manifest["given_test"])
    return Model(
        settings,
        dataset,
        manifest["given_test"],
        train=np.flatnonzero(parts == 1),
        test=np.flatnonzero(parts == 2),
        target=manifest["target"] and Target(**manifest["target"]),
        features=manifest["metrics"]["features"],
        pipeline=skops.io.load(folder / PIPELINE, trusted=list(TRUSTED_TYPES)),
        margins=manifest["margins"] and Margins(**manifest["margins"]),
        metrics=manifest["metrics"],
    )


def _versions() -> dict[str, str]:
    """The libraries whose insides a saved pipeline depends on."""
    return {"scrapefit": VERSION, "scikit-learn": version("scikit-learn"), "lightgbm": version("lightgbm")}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _plain(value: Any) -> Any:
    """A NumPy value in `params` is saved as its Python twin. Anything else would not survive to be refitted."""
    if not hasattr(value, "tolist"):
        raise ModelError(f"`params` holds {value!r}, which cannot be saved. Use numbers, text, lists and mappings.")
    return value.tolist()
