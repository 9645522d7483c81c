"""Reading and writing a model as JSON. The file is data: nothing in it is run or imported."""

import json
import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.files import read_bytes
from mtqa_plugin.guard import guarded, write_output
from mtqa_plugin.measures.measurer import signature_of
from mtqa_plugin.model.model import EXTERNAL, Equation, Model, Predictor, Threshold
from mtqa_plugin.segment import OUTCOMES

FORMAT = "mtqa-model"
SCHEMA_VERSION = 2  # Version 1 is the same without `major`, and with a threshold for every outcome.
SHIPPED = ("default", "reference", "fast", "light", "paper")
SHIPPED_FOLDER = Path(__file__).with_name("shipped")
MAX_BYTES = 50_000_000
MAX_FITS = 1000
MAX_PREDICTORS = 1000


def load_model(name_or_path: str | PathLike[str] = "default", *, external: bool = False) -> Model:
    """A shipped model by its name, or a model file. `external` allows predictors that come with the data."""
    path = SHIPPED_FOLDER / f"{name_or_path}.json" if name_or_path in SHIPPED else Path(name_or_path)
    if not path.is_file():
        raise MtqaError(f"no such model; give a model file or one of {', '.join(SHIPPED)}", name_or_path)
    model = read_model(path)
    _check_measures(model, path, external)
    return model


def read_model(path: Path) -> Model:
    """Read a model file, without checking that its measures are installed."""
    if path.stat().st_size > MAX_BYTES:
        raise MtqaError(f"not an mtqa model: it is over {MAX_BYTES // 10**6} MB", path)
    try:
        data = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise MtqaError("not an mtqa model: it is not JSON", path, getattr(error, "lineno", None)) from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise MtqaError("not an mtqa model; `mtqa train` writes one", path)
    if data.get("schema_version") not in range(1, SCHEMA_VERSION + 1):
        raise MtqaError(
            f"this mtqa cannot read schema version {data.get('schema_version')}; upgrade it", path
        )
    try:
        return _model_from(data)
    except KeyError as error:
        raise MtqaError(f"the model is damaged: {error} is missing", path) from error
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise MtqaError(f"the model is damaged: {error}", path) from error


def _check_measures(model: Model, path: Path, external: bool) -> None:

    for name, signature, *_ in model.inputs:
        if signature == EXTERNAL:
            if external:
                continue
            raise MtqaError(
                f'the model needs the outside score "{name}", so only `evaluate` can use it', path
            )
        try:
            installed = signature_of(name)
        except (KeyError, MtqaError) as error:
            raise MtqaError(f'the model needs the measure "{name}", which this mtqa lacks', path) from error
        if installed != signature:
            raise MtqaError(
                f'the model was trained on "{name}" as {signature}, but this mtqa measures it as '
                f"{installed}; train the model again",
                path,
            )


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _numbers(value: Any, what: str) -> np.ndarray:
    numbers = np.array(value)
    _require(numbers.dtype.kind in "if" and (abs(numbers) < 1e15).all(), f"{what} must be finite numbers")
    return numbers.astype(float)


def _texts(value: Any) -> tuple[str, ...]:
    _require(
        isinstance(value, list) and all(isinstance(text, str) for text in value),
        "names must be a list of texts",
    )
    return tuple(value)


def _predictor_from(data: Mapping[str, Any]) -> Predictor:
    name = str(data["name"])
    center, scale, low, high = _numbers(
        [data[key] for key in Predictor._fields[2:]], f'the limits of "{name}"'
    )
    _require(scale > 0 and low <= high, f'"{name}" has no range')
    return Predictor(name, str(data["signature"]), float(center), float(scale), float(low), float(high))


def _equation_from(outcome: str, data: Mapping[str, Any], known: set[str]) -> Equation:
    _require(outcome in OUTCOMES, f'"{outcome}" is not an error category')
    names = _texts(data["predictors"])
    _require(
        len(known.intersection(names)) == len(names),
        f'"{outcome}" lists a predictor twice, or an unknown one',
    )
    coefficients = _numbers(data["coefficients"], f'the coefficients of "{outcome}"')
    _require(
        coefficients.shape[1:] == (1 + len(names),) and 2 <= len(coefficients) <= MAX_FITS,
        f'the coefficients of "{outcome}" do not match its predictors',
    )
    threshold = (
        _threshold_from(outcome, data["threshold"]) if outcome == "any" or "threshold" in data else None
    )
    return Equation(names, coefficients, threshold, str(data.get("intercept_set", "")))


def _threshold_from(outcome: str, data: Mapping[str, Any]) -> Threshold:
    words, limits = _numbers([data[key] for key in Threshold._fields], "thresholds")
    _require(
        words.ndim == 1 and len(words) and words[0] >= 0 and (np.diff(words) > 0).all(),
        f'the threshold of "{outcome}" needs rising numbers of words',
    )
    _require(((limits >= 0) & (limits <= 1)).all(), f'the threshold of "{outcome}" is not from 0 to 1')
    return Threshold(tuple(words.tolist()), tuple(limits.tolist()))


def _model_from(data: Mapping[str, Any]) -> Model:
    inputs = tuple(map(_predictor_from, data["predictors"]))
    names = {predictor.name for predictor in inputs}
    _require(len(names) == len(inputs) <= MAX_PREDICTORS, "predictors repeat, or there are too many")
    equations = {outcome: _equation_from(outcome, part, names) for outcome, part in data["outcomes"].items()}
    fits = len(equations["any"].coefficients)
    _require(all(len(e.coefficients) == fits for e in equations.values()), "the numbers of fits differ")
    return Model(
        str(data["name"]),
        inputs,
        equations,
        refused=dict(data.get("refused", {})),
        calibrated=_texts(data.get("calibrated", [])),
        languages=_texts(data.get("languages", [])),
        description=str(data.get("description", "")),
        credits=_texts(data.get("credits", [])),
        training=dict(data.get("training", {})),
        validation=dict(data.get("validation", {})),
    )


def save_model(model: Model, path: Path, *, force: bool = False) -> None:
    data = {
        "format": FORMAT,
        "schema_version": SCHEMA_VERSION,
        "name": model.name,
        "description": model.description,
        "credits": model.credits,
        "languages": model.languages,
        "calibrated": model.calibrated,
        "refused": model.refused,
        "training": model.training,
        "validation": model.validation,
        "predictors": [predictor._asdict() for predictor in model.inputs],
        "outcomes": {
            outcome: {
                "predictors": equation.predictors,
                "intercept_set": equation.intercept_set,
                **({"threshold": equation.threshold._asdict()} if equation.threshold else {}),
                "coefficients": equation.coefficients.tolist(),
            }
            for outcome, equation in model.equations.items()
        },
    }
    text = json.dumps(data, indent=1, ensure_ascii=False, allow_nan=False)
    # One line a list of numbers. A raw line end cannot be part of a JSON string, so texts are safe.
    text = re.sub(r"\[\n([-+.,\de\s]+)\]", lambda numbers: f"[{' '.join(numbers[1].split())}]", text)
    with guarded(force=force), write_output(path) as stream:
        stream.write(f"{text}\n".encode())
