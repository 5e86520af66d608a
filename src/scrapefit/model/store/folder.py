"""A model on disk: `model.json` describes it, `model.skops` is its pipeline and `model.parquet` its rows."""

import hashlib
import json
import logging
import warnings
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from scrapefit.dataset.dataset import Dataset
from scrapefit.dataset.schema import Schema
from scrapefit.errors import DataWarning, ModelError
from scrapefit.job.loading.validate import validated
from scrapefit.job.model import ModelSettings
from scrapefit.model.estimators.algorithms import final_estimator
from scrapefit.model.model import Model
from scrapefit.model.store.errors import RetiredName, UnsafeType
from scrapefit.model.store.pipeline_file import dump_pipeline, load_pipeline
from scrapefit.model.store.rows_file import read_rows, write_rows
from scrapefit.model.target import Target
from scrapefit.model.training import fit_model
from scrapefit.model.uncertainty.calibration import Calibration
from scrapefit.version import VERSION

logger = logging.getLogger(__name__)

# Format 1 named our estimators by their modules. Format 2 uses their stored names.
FORMAT = 2
MANIFEST, PIPELINE, ROWS = "model.json", "model.skops", "model.parquet"
# A saved pipeline holds the insides of these libraries' objects, which any release of theirs may change.
LIBRARIES = ("scikit-learn", "lightgbm")


def save_model(model: Model, folder: Path) -> None:
    """`folder` holds the drafts of an update, which puts the files in place together."""
    settings = model.settings
    is_object = not isinstance(settings.algorithm, str)
    (folder / PIPELINE).write_bytes(_dumped(model))
    write_rows(model, folder / ROWS)
    manifest = {
        "format": FORMAT,
        "versions": {"scrapefit": VERSION} | {name: version(name) for name in LIBRARIES},
        "sha256": {name: _digest(folder / name) for name in (PIPELINE, ROWS)},
        "settings": settings.model_dump(exclude_defaults=True, exclude={"algorithm"} if is_object else None),
        "estimator_object": settings.algorithm_name if is_object else None,
        "schema": model.dataset.schema.to_dict(),
        "notes": list(model.dataset.notes),
        "given_test": model.given_test,
        "target": asdict(model.target) if model.target else None,
        "calibration": asdict(model.calibration),
        "mean_prediction": model.mean_prediction,
        "metrics": model.metrics,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, ensure_ascii=False, default=_plain), encoding="utf-8")


def _dumped(model: Model) -> bytes:
    """The pipeline, or nothing if it has to be fitted again on every load."""
    algorithm = model.settings.algorithm
    if not isinstance(algorithm, str) and not type(algorithm).__module__.startswith("sklearn."):
        return b""
    try:
        return dump_pipeline(model.pipeline)
    except UnsafeType as error:
        logger.info("The estimator is not saved, since it could not be loaded safely. %s", error)
        return b""


def load_model(folder: Path, algorithm: Any = None) -> Model:
    """With `algorithm`, that is fitted on the saved rows in place of the saved estimator."""
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"There is no model in {folder}: {MANIFEST} is not there. `scrapefit train` writes one.")
    try:
        return _read(folder, json.loads((folder / MANIFEST).read_text(encoding="utf-8")), algorithm)
    except UnsafeType as error:
        raise ModelError(f"{folder / PIPELINE} was not loaded, since it could run code. {error}") from error
    except (OSError, ValueError, LookupError, TypeError, RecursionError, BadZipFile) as error:
        raise ModelError(f"The model in {folder} is damaged ({error}). Train it again.") from error


def _read(folder: Path, manifest: dict[str, Any], algorithm: Any) -> Model:
    if manifest["format"] > FORMAT:
        raise ModelError(
            f"The model in {folder} has format {manifest['format']}, and this scrapefit reads up to {FORMAT}. "
            "Upgrade scrapefit, or train the model again."
        )
    for name in (PIPELINE, ROWS):
        if _digest(folder / name) != manifest["sha256"][name]:
            raise ValueError(f"{name} is not the file that {MANIFEST} was saved with")
    rows = read_rows(folder / ROWS)
    dataset = Dataset(rows.frame, Schema.from_dict(manifest["schema"]), manifest["notes"])
    keys = manifest["settings"]
    if manifest["format"] == 1:  # Its split was random unless told otherwise.
        keys = {"split_time": False, **keys}
    pipeline = _saved_pipeline(folder, manifest) if algorithm is None else None
    if algorithm is not None:
        keys |= {"algorithm": algorithm}
    elif kind := manifest.get("estimator_object"):
        if pipeline is None:
            raise ModelError(
                f"The model in {folder} is a {kind} object, which cannot be restored. From Python, "
                f"scrapefit.load(folder, algorithm={kind}(...)) fits it again on the saved rows."
            )
        keys |= {"algorithm": clone(final_estimator(pipeline))}
    settings = validated(ModelSettings, keys)
    if pipeline is None:
        return fit_model(dataset, settings, given_test=manifest["given_test"])
    return Model(
        settings=settings,
        dataset=dataset,
        given_test=manifest["given_test"],
        train=rows.train,
        test=rows.test,
        folds=rows.folds,
        target=Target(**manifest["target"]) if manifest["target"] else None,
        features=manifest["metrics"]["features"],
        pipeline=pipeline,
        out_of_fold=rows.out_of_fold,
        calibration=Calibration.from_dict(manifest["calibration"]),
        mean_prediction=manifest["mean_prediction"],
        metrics=manifest["metrics"],
    )


def _saved_pipeline(folder: Path, manifest: dict[str, Any]) -> Pipeline | None:
    """The fitted pipeline, or None if it has to be fitted again."""
    saved_with = manifest["versions"]
    outdated = [name for name in LIBRARIES if saved_with[name] != version(name)]
    if manifest["format"] < FORMAT:
        outdated.insert(0, "scrapefit")
    if not outdated:
        dumped = (folder / PIPELINE).read_bytes()
        if not dumped:
            logger.info("The estimator of the model in %s cannot be saved safely, so it is fitted again", folder)
            return None
        try:
            return load_pipeline(dumped)
        except RetiredName:
            outdated = ["scrapefit"]
        except (ImportError, OSError) as error:  # As when LightGBM finds no OpenMP runtime.
            message = f"The model in {folder} needs a library that cannot load here ({error}), so it is fitted again."
            warnings.warn(message, DataWarning, stacklevel=5)
            return None
    releases = " and ".join(f"{name} {saved_with[name]}" for name in outdated)
    message = (
        f"The model in {folder} was saved with {releases}, so it is being fitted again on its saved rows. "
        "Save or train it again to skip this wait."
    )
    warnings.warn(message, DataWarning, stacklevel=5)
    return None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _plain(value: Any) -> Any:
    """A NumPy value in `params` is saved as its Python twin. Anything else would not survive to be refitted."""
    if not hasattr(value, "tolist"):
        raise ModelError(f"`params` holds {value!r}, which cannot be saved. Use numbers, text, lists and mappings.")
    return value.tolist()
