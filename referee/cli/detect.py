"""`spit-referee detect`: name the cards in photographs."""

import json
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from referee.cli import options
from referee.cli.outputs import unused_names
from referee.cli.terminal import show, warn
from referee.common.errors import RefereeError
from referee.common.storage import replacing

if TYPE_CHECKING:
    from referee.common.pixels import Image
    from referee.vision.finder import Detection
    from referee.vision.language import Language

_AT_ONCE = 2


class _Photo(NamedTuple):
    name: str
    bgr: "Image"
    language: "Language"
    found: Future[list["Detection"]]


def detect(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Photos: JPEG, PNG, WebP, HEIC or AVIF.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each image.")] = False,
    save: Annotated[
        Path | None, typer.Option("--save", metavar="FOLDER", help="Save copies with the cards marked.")
    ] = None,
    deck: options.Deck = None,
    model: options.Model = None,
) -> None:
    """Name the cards that no other card covers."""
    import cv2

    from referee.learning.decks.models import load_models
    from referee.sources.photo import read_photo
    from referee.vision.language import Language

    cv2.setNumThreads(1)  # each core has a card of its own to refine
    finder, of_all, failed = load_models(deck, model).finder, Language(), []

    def refuse(image: str, error: RefereeError) -> None:
        """One bad file does not stop the others."""
        warn(str(error))
        failed.append(image)

    def searched(batch: list[str], known: Language) -> Iterator[_Photo]:
        """In order, and a few at once: one photo's last doubtful card would leave a core idle."""
        begun = deque[_Photo]()
        with ThreadPoolExecutor(_AT_ONCE, "photo") as cores:
            for image in batch:
                (language := Language()).take_letters_from(known)
                try:
                    bgr = read_photo(image)
                    begun.append(_Photo(image, bgr, language, cores.submit(finder.start(bgr, language))))
                except RefereeError as error:
                    refuse(image, error)
                if len(begun) > _AT_ONCE:
                    yield begun.popleft()
            yield from begun

    def line_for(photo: _Photo) -> str:
        try:
            if save is not None:
                _save_marked(photo.bgr, photo.found.result(), save, Path(photo.name).stem)
        except RefereeError as error:
            refuse(photo.name, error)
            return ""
        return (_as_json if as_json else _as_text)(photo.name, photo.found.result())

    waiting: list[tuple[str, str | None]] = []
    for photo in searched(images, Language()):
        photo.found.result()
        of_all.take_letters_from(photo.language)
        # The photos still to come may settle what a V means.
        line = None if photo.language.is_guessing and len(images) > 1 else line_for(photo)
        if line is None or waiting:  # The lines keep the order of the photos.
            waiting.append((photo.name, line))
        elif line:
            show(line)
    for image, line in waiting:
        if line := "".join(map(line_for, searched([image], of_all))) if line is None else line:
            show(line)
    if failed:
        raise typer.Exit(1)


def _as_json(image: str, detections: list["Detection"]) -> str:
    cards = [
        {
            "card": each.name,
            "confidence": round(each.confidence, 3),
            "corners": each.corners.round().astype(int).tolist(),
        }
        for each in detections
    ]
    return json.dumps({"image": image, "cards": cards})


def _as_text(image: str, detections: list["Detection"]) -> str:
    return f"{image}: " + (", ".join(f"{each.name} ({each.confidence:.0%})" for each in detections) or "no cards")


def _save_marked(bgr: "Image", detections: list["Detection"], folder: Path, stem: str) -> None:
    """Write `STEM-cards.jpg`, numbered if need be so that no file is replaced."""
    import cv2

    from referee.vision.annotate import annotate

    [path] = unused_names(folder / f"{stem}-cards", [".jpg"])
    try:
        with replacing(path) as scratch:
            scratch.write_bytes(cv2.imencode(".jpg", annotate(bgr, detections))[1].tobytes())
    except OSError as error:
        raise RefereeError(f"The marked picture cannot be saved in {folder}: {error.strerror}.") from error
