"""Matching one look at a row with the cards that the row is known to hold."""

from collections.abc import Sequence

from referee.tracking.observation import Sight
from referee.tracking.row import Row, RowCard
from referee.tracking.steady import PLAUSIBLE, READABLE, SURE, Run

_FACE_AT_ALL = 0.4
"""Under fingers, a poorer reading than this may be of a back."""


def look_at(row: Row, t: float, sights: Sequence[Sight]) -> list[tuple[int, Run]]:
    """Follow the row's own cards. Returns the steady faces that are new to it, for the deal to account for."""
    strangers = []
    for index, (place, sight) in enumerate(zip(row.places, sights, strict=True)):
        run = place.watch.run
        if run is None:
            continue
        if run.card is None:
            if run.shows != "face" and run.looks >= 2 and sight.cover < 0.5:
                _vacate(row, index, run)
            continue
        top = place.face_up[-1] if place.face_up else None
        known = _recognise(row, top, run)
        if known:
            _see(row, known, index, run)
            continue
        if top and top.run is run and min(top.confidence, run.confidence) < SURE:
            _reread(row, top, run)
            continue
        if run.best_confidence >= PLAUSIBLE:
            row.glimpses[run.card] = (index, run)
        if run.looks >= 2 and (run.clear_looks or run.best_confidence >= _FACE_AT_ALL):
            strangers.append((index, run))
    return strangers


def _recognise(row: Row, top: RowCard | None, run: Run) -> RowCard | None:
    missing = next((known for known in row.lifted if known.card == run.card), None)
    if top and top.card == run.card:
        if missing and run.looks >= 2:  # it came back, and was taken for a new card while it could hardly be read
            row.forget(top)
            return missing
        return top
    if run.best_confidence < READABLE:
        return None if top else missing
    return row.find(run.card) or missing


def _see(row: Row, known: RowCard, index: int, run: Run) -> None:
    place, t, at_home = row.places[index], run.last, known.place == index
    if at_home or run.looks >= 2:
        known.seen_t = t
    if at_home and (known.lifted_t is None or run.looks >= 2):
        known.in_row_t, known.confidence, known.run = t, max(known.confidence, run.confidence), run
    if known in place.face_up:
        for under in place.face_up[: place.face_up.index(known)]:
            under.in_row_t = under.seen_t = t
    on_top = bool(place.face_up) and place.face_up[-1] is known
    if not on_top and (run.clear_looks >= 2 or (at_home and not place.face_up and run.looks >= 2)):
        row.put(known, index, run)


def _reread(row: Row, known: RowCard, run: Run) -> None:
    """The card has not moved, but now reads otherwise."""
    known.in_row_t = known.seen_t = run.last
    if run.card and run.confidence > known.confidence:
        row.rename(known, run.card, run.confidence)


def _vacate(row: Row, index: int, run: Run) -> None:
    place = row.places[index]
    row.lift(place, 0, run.since)
    if (run.shows == "back" or row.rules.own_decks) and not (place.backs and place.backs[-1] is run):
        place.backs = [*place.backs[-1:], run]
    if run.shows == "back" and (run.clear_looks or run.looks >= 3):
        place.more = True
    # A mug looks like bare table too, so a place is bare only once its card has turned up elsewhere.
    elif run.shows == "empty" and not any(known.place == index for known in row.lifted):
        place.more = False
