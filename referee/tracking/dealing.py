"""Recognising a table that is dealt, or a deal that is under way."""

from collections.abc import Mapping, Sequence

from referee.rules import PLAYERS, SIDES, Laid, Player, Position, Row, Rules, opponent, short_handed
from referee.tracking import odds
from referee.tracking.card_track import SURE, CardTrack
from referee.tracking.card_tracks import CardTracks
from referee.tracking.evidence import Shows
from referee.tracking.hypothesis import GUESSED, Hypothesis

_LAIN_S = 0.4
"""How long finished rows must lie untouched before the deal is called."""
_UNEXPECTED_S = 2.5
"""The same for rows that do not match the counts, and so may not be finished."""
_UNSEEN_ROW_S = 4.0
"""A row that is in the picture, and has shown nothing while play went on for this long, is done without."""
_SPITS_GUESSED = 4
"""How many spit cards each player is taken to have used in a deal that is joined."""


def row_tracks(rules: Rules, tracks: CardTracks, player: Player) -> list[CardTrack | None]:
    return [tracks.showing.get((player, place)) for place in range(len(rules.stock_sizes))]


def pile_faces(tracks: CardTracks, now: float) -> list[CardTrack]:
    """The cards that surely lie on the spit piles."""
    shown = (tracks.showing.get(side) for side in SIDES)
    return [
        track for track in shown if track and track.chances and track.weight > odds.AGAIN and now - track.last < 1.0
    ]


def match_counts(rules: Rules, tracks: CardTracks, owned: Mapping[Player, int]) -> bool:
    """Each row has cards at just the places that the player's would fill, as far as can be seen."""
    for player in PLAYERS:
        row = row_tracks(rules, tracks, player)
        if not any(
            all(track is None or (track.shows != "bare") == bool(size) for track, size in zip(row, sizes, strict=True))
            for sizes in rules.possible_rows(owned[player])
        ):
            return False
    return True


def may_be_dealt(rules: Rules, tracks: CardTracks) -> bool:
    rows = _rows_show(rules, tracks)
    return not (any("back" in row or "face" not in row for row in rows) or all("bare" in row for row in rows))


def wait_for_rows_s(rules: Rules, tracks: CardTracks, owned: Mapping[Player, int]) -> float:
    """How long the rows must lie as they are to count as dealt."""
    return _LAIN_S if all(map(all, _rows_show(rules, tracks))) and match_counts(rules, tracks, owned) else _UNEXPECTED_S


def _rows_show(rules: Rules, tracks: CardTracks, players: Sequence[Player] = PLAYERS) -> list[list[Shows | None]]:
    """A back that a hand has come over may have been turned up, or be a face that the fingers hide."""

    def shows(track: CardTrack | None) -> Shows | None:
        if track is None or track.shows != "back" or (track.is_clear and tracks.is_untouched(track.spot)):
            return track.shows if track else None
        return "face" if any(each.confidence > SURE and each.evidence for each in tracks.at[track.spot][-3:]) else None

    return [list(map(shows, row_tracks(rules, tracks, player))) for player in players]


def have_begun(rules: Rules, tracks: CardTracks, in_view: Sequence[Player], piles: int, is_short: bool) -> bool:
    """The players have spat without a call. One card in the middle may only be a stock pile that is out of line."""
    rows = _rows_show(rules, tracks, in_view)
    faces = [row.count("face") for row in rows]
    if not rows or not min(faces) or max(faces) < len(rules.stock_sizes) - 1:
        return False
    unfinished = sorted(row.count("back") + row.count("bare") for row in rows)
    return sum(unfinished[:1] if is_short else unfinished) < piles and piles >= 3 - len(rows)


def rows_in_play(rules: Rules, tracks: CardTracks, now: float, in_view: Sequence[Player]) -> list[Player] | None:
    """Whose rows can be followed in a deal that is under way, or None if the table shows no such deal."""
    piles = [track for track in pile_faces(tracks, now) if track.last - track.since > _LAIN_S]
    middle = [tracks.showing.get(side) for side in SIDES]
    rows = {
        player: [track for track in row_tracks(rules, tracks, player) if track and now - track.last < 1.0]
        for player in in_view
    }
    followed = [p for p, row in rows.items() if any(each.chances and each.last - each.since > _LAIN_S for each in row)]
    if len(followed) == 2:
        known = sum(track is not None and (track in piles or track.shows == "bare") for track in middle)
        return followed if piles and known == 2 else None
    if len(piles) < 2:
        return None
    began_t = max(min((face.since for face in tracks.landings.laid_on(side)), default=now) for side in SIDES)
    is_empty = (
        2 * sum(each.shows == "bare" for each in rows[p]) > len(rules.stock_sizes) for p in rows.keys() - followed
    )
    return followed if len(followed) == len(rows) or (now - began_t > _UNSEEN_ROW_S and not any(is_empty)) else None


def fresh_deal(rules: Rules, owned: Mapping[Player, int], doubt: int, in_view: Sequence[Player]) -> Hypothesis:
    short = short_handed(rules, owned) if doubt < GUESSED else None
    a, b = (Row.dealt(rules, owned[player]) if player in in_view else Row.unseen(owned[player]) for player in PLAYERS)
    doubt = doubt if rules.speed or len(in_view) == 2 else GUESSED
    return Hypothesis(0.0, Position(a, b, to_spit=(opponent(short),) if short else PLAYERS), doubt=doubt)


def joined_deal(
    rules: Rules, tracks: CardTracks, now: float, before: Position | None, followed: Sequence[Player]
) -> Hypothesis:
    """A guess at a deal that began unseen. `before` is how it stood when it was last followed, if it was."""
    rows = []
    for player in PLAYERS:
        earlier = before.row(player) if before else Row.dealt(rules, rules.cards_each)
        if player not in followed:
            rows.append(Row.unseen(max(1, earlier.cards)))
            continue
        showing = [bool(track and track.shows != "bare") for track in row_tracks(rules, tracks, player)]
        depths = earlier.deals[0] if before and earlier.is_seen else (1,) * len(showing)
        face_down = tuple(
            0 if rules.own_decks else (depth + 1) * shows for depth, shows in zip(depths, showing, strict=True)
        )
        used = 1 if before else _SPITS_GUESSED
        spit_cards = max(0, earlier.spit_cards - used + (sum(showing) if rules.own_decks and before else 0))
        rows.append(Row(((),) * len(showing), (face_down,), spit_cards))
    position = Position(*rows)  # type: ignore[arg-type]
    for track in pile_faces(tracks, now):
        assert isinstance(track.spot, str)
        # On an untidy pile, any card that shows may be the top.
        beside = (
            each.card
            for each in tracks.landings.laid_on(track.spot)
            if now - each.last < 1.5 and each.card != track.card and each.confidence > SURE
        )
        for card in dict.fromkeys(filter(None, (*beside, track.card))):
            position = position.land(track.spot, Laid(card, None, "found"))
    return Hypothesis(0.0, position, doubt=GUESSED)
