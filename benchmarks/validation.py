"""The figures that choose between models, from the part of the training folder that is never trained on."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.hard_views import mark_arms, mark_reader
from benchmarks.spreads import photograph_rows
from referee.learning.art import Art, draw_deck, draw_joker, drawn_art, load_art
from referee.learning.art.lettering import DUTCH, ENGLISH, FRENCH, GERMAN, RUSSIAN, SWEDISH
from referee.learning.training.camera import photograph
from referee.learning.training.materials import VALIDATION_DECKS
from referee.learning.training.photos import BoxedPhoto, list_photos
from referee.learning.training.props import Props
from referee.learning.training.scenes import set_scene
from referee.rules.cards import JOKER, Card
from referee.vision.finder import CardFinder, Detection
from referee.vision.locator import Locator
from referee.vision.quads import area, shared_area
from referee.vision.reader import Reader

_SCENES = 60


def run(data: Path | None) -> None:
    """Without data, on decks, hands and tables that are newly drawn."""
    finder, art = CardFinder(Locator(), Reader()), drawn_art(0)
    print("Validation")
    if data is not None:
        score_photos(finder, [photo for photo in list_photos(data / "train" / "photos") if photo.for_validation])
        art = load_art(data / "train")
        art = replace(art, decks=[deck for deck in art.decks if deck.name in VALIDATION_DECKS])
    score_scenes(finder, art)
    score_languages(finder, art)
    props = Props(art, np.random.default_rng(0), drawn_share=0)
    print(f"  the reader on 1,500 generated lessons: {mark_reader(Reader(), props, 1500)}")
    print(f"  arms in 300 generated scenes: {mark_arms(Locator(), props, 300)}")


def score_languages(finder: CardFinder, art: Art) -> None:
    """The aces and courts of newly drawn brands, with the court pictures of these decks, and two jokers beside them."""
    rng = np.random.default_rng(0)
    for letters in (ENGLISH, FRENCH, GERMAN, SWEDISH, DUTCH, RUSSIAN):
        right, wrong, laid = Counter[Card | None](), 0, Counter[Card | None]()
        for seed, lender in enumerate(art.decks):
            faces = draw_deck(rng, letters=letters, courts_of=lender).faces
            cards = [card for card in faces if not 1 < card.rank < 11]
            pictures = [*(faces[card] for card in cards), *(lender.jokers or [draw_joker(rng), draw_joker(rng)])]
            true = Counter[Card | None]([*cards, *[JOKER] * (len(pictures) - len(cards))])
            photo = photograph_rows([pictures[:6], pictures[6:12], pictures[12:]], seed, card_px=120)
            found = Counter(each.card for each in finder.find(photo))
            right, wrong, laid = right + (found & true), wrong + (found - true).total(), laid + true
        cards_read = f"{right.total() - right[JOKER]} of {laid.total() - laid[JOKER]} aces and courts"
        print(f"  {' '.join(letters):9} {cards_read}, {right[JOKER]} of {laid[JOKER]} jokers, {wrong} wrong")


def score_photos(finder: CardFinder, photos: list[BoxedPhoto]) -> None:
    """The boxes give no suits, and include covered cards, so only a card whose box touches no other must be read."""
    alone = read = wrong = 0
    for photo in photos:
        detections = finder.find(photo.read())
        cards = list(zip(photo.ranks, photo.boxes_xyxy, strict=True))
        wrong += sum(not any(_fits(each, *card) for card in cards) for each in detections)
        for rank, box in cards:
            if sum(_boxes_touch(box, other) for other in photo.boxes_xyxy) == 1:
                alone += 1
                read += any(_fits(each, rank, box) for each in detections)
    print(f"  {len(photos)} real photographs: {read} of {alone} lone cards' ranks read, {wrong} wrong")


def score_scenes(finder: CardFinder, art: Art) -> None:
    rng = np.random.default_rng(0)
    props = Props(art, rng, drawn_share=0)
    top = read = wrong = covered = 0
    for _ in range(_SCENES):
        stage = set_scene(props, rng, zoom=2.2)
        cards = list(zip(stage.laid, stage.visibility(), strict=True))
        plain = {laid.number for laid, seen in cards if seen.covered + seen.hidden < 0.05 and laid.smear < 0.05}
        top += len(plain)
        for each in finder.find(photograph(stage.pixels, rng)):
            matches = [
                (seen.covered, laid.number)
                for laid, seen in cards
                if (laid.card, laid.face_up) == (each.card, each.card is not None)
                and shared_area(laid.quad, each.corners) > 0.7 * area(laid.quad)
            ]
            wrong += not matches
            covered += bool(matches) and min(matches)[0] >= 0.1
            read += bool(matches) and min(matches)[1] in plain
    print(f"  {_SCENES} generated scenes: {read} of {top} top cards read, {wrong} wrong, {covered} covered")


def _fits(detection: Detection, rank: str, box_xyxy: list[int]) -> bool:
    corners = [*detection.corners.min(axis=0), *detection.corners.max(axis=0)]
    return detection.name[:-1] == rank and _boxes_touch(corners, box_xyxy)


def _boxes_touch(first: list[int], second: list[int]) -> bool:
    return all(first[axis] < second[axis + 2] and second[axis] < first[axis + 2] for axis in (0, 1))
