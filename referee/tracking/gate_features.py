"""What speaks against a verdict on a card, as the features that the gate weighs.

The hypotheses take each detection as separate evidence, and so are too sure. The rest is what they leave out.
"""

import math

from referee.rules import DECK, PLAYERS, Card, other_side
from referee.tracking.card_state import ON_TOP
from referee.tracking.card_track import BLINK_S, MEMORY_S
from referee.tracking.card_tracks import CardTracks
from referee.tracking.faces import FOLLOWED_S, Face
from referee.tracking.gate import PILE_HIDDEN, doubt
from referee.tracking.hands import Hands
from referee.tracking.hypothesis import Act, Hypothesis
from referee.tracking.odds import MOST_IN_ROW, MOST_SURE, log_odds
from referee.tracking.search import Search


def against_act(act: Act, support: float, search: Search, tracks: CardTracks) -> dict[str, float]:
    """For a foul, or the end of a deal. `support` is the share of the hypotheses that have it."""
    return {
        "other_hypotheses": doubt(log_odds(support)),
        "only_held": doubt(tracks.laid_weight(act.card)),
        "counts_in_doubt": bool(search.best.doubt),
    }


def against_illegal_play(act: Act, search: Search, tracks: CardTracks, hands: Hands) -> dict[str, float]:
    assert act.on
    best, is_race = search.best, act.reason == "too_late"
    face, beneath = (_face_of(card, act.t, tracks) for card in (act.card, act.on))
    seen_t = max(act.t - MEMORY_S, min(act.t, tracks.last_seen_t(act.on, before=act.t + BLINK_S)))
    landed = {other.card for other in best.story if other.type != "take_back"}
    missing = {card for p in PLAYERS for card in tracks.gone_from_row(p, act.t - FOLLOWED_S, act.t)} - landed
    laid, is_showing = (face.weight, face.last == hands.now) if face else (0.0, False)
    off_pile = face.evidence.off_pile if face and face.evidence else {}
    here, there = (off_pile.get(side, MOST_SURE) for side in (act.pile, other_side(act.pile)))
    # With no row to miss it from, a card can land unseen. That would explain a wrong rank, but a right one by a fluke.
    may_be_on_unseen = not any(best.position.row(player).is_seen for player in PLAYERS) and act.reason != "color"
    sureness = (tracks.readings.misread(card, card.__ne__, len(DECK)) for card in (act.card, act.on))
    return {
        "other_hypotheses": doubt(log_odds(search.support(act, exactly=True))),
        # A card that hovers is seen again and again, which makes the hypotheses surer than the looks allow.
        "only_held": doubt(laid),
        "touched": math.sqrt(face.latest.fingers) + math.sqrt(face.latest.cover) if is_showing and face else 0.0,
        "misread": max(0.0, MOST_IN_ROW - min(sureness)),
        "other_pile": doubt(there - here) * (len(off_pile) > 1),
        "missing_card_bridges": any(search.rules.bridges(card, act.on, act.card) for card in missing),
        # The longer it was, the more cards may lie between the two, though the lower one still peeps out.
        "outage": hands.outage_s(seen_t, hands.now) / BLINK_S,
        "winner_looks_on_top": is_race * doubt(-log_odds(beneath.belief.chances[ON_TOP])) if beneath else 0.0,
        "no_row": not best.position.has_both_rows,
        **({PILE_HIDDEN: min(1.0, act.t - seen_t)} if may_be_on_unseen else {}),
        # It may have hovered until it was seen to lie still.
        "unsettled": max(0.0, (face.moved_t if face and is_showing else hands.now) - act.t) ** 2,
        # Hypotheses grow sure by seeing the same thing again, which the gate should not.
        "waited": max(0.0, hands.now - act.t) ** 2,
    }


def may_lie_on_another(act: Act, hypothesis: Hypothesis, hands: Hands) -> bool:
    """The opponent has a card that is unaccounted for, and their hand was at the same pile just before."""
    rivals = (player for player in PLAYERS if player != act.player and hypothesis.position.row(player).in_hand)
    visits = (visit for player in rivals for visit in hands.visits(player, act.pile, act.t - 0.8, act.t))
    return act.type != "take_back" and any(visit.nearest_mm < 85 for visit in visits)


def _face_of(card: Card, t: float, tracks: CardTracks) -> Face | None:
    faces = (face for face in tracks.landings.faces if tracks.readings.is_named(face.card, card))
    return max(faces, key=lambda face: (face.last > t - FOLLOWED_S, face.weight), default=None)
