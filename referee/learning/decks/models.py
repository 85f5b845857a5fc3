"""The models for a command: the built-in ones, or those that `--model` names."""

from pathlib import Path
from typing import NamedTuple

from referee.common.errors import RefereeError
from referee.learning.decks.readers import load_reader
from referee.vision.finder import CardFinder
from referee.vision.locator import Locator
from referee.vision.network import MODELS, model_file
from referee.vision.obb import ObbLocator, ObbModel, ObbReader
from referee.vision.reader import Reader


class Models(NamedTuple):
    locator: Locator
    reader: Reader
    finder: CardFinder | ObbModel
    """For photographs."""


def load_models(deck: str | None, model: Path | None = None) -> Models:
    """`model` is a folder that `models rebuild` wrote, or a stock Ultralytics model as ONNX."""
    if model is not None and not model.exists():
        raise RefereeError(f"{model} does not exist.")
    if model is not None and not model.is_dir():
        if deck is not None:
            raise RefereeError(f"{model} names the cards itself, so leave out --deck.")
        stock = ObbModel(model)
        return Models(ObbLocator(stock), ObbReader(stock), stock)
    if model is not None and not any((model / f"{name}.onnx").exists() for name in MODELS):
        raise RefereeError(f"{model} has no locator.onnx, reader.onnx or index.onnx, as `models rebuild` writes.")
    locator, reader = Locator(model_file("locator", model)), load_reader(deck, model)
    return Models(locator, reader, CardFinder(locator, reader))
