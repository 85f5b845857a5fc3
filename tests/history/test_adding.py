"""Which games are taken for one that is in the history already."""

from dataclasses import replace

import pytest

from referee.history.edits import add_log
from referee.rules import DECK
from tests.support.logs import event, write_log


def game(cards, winner=None):
    plays = [event(1 + t, "play", "A", str(card), "5H", "left") for t, card in enumerate(cards)]
    return [event(0, "deal"), *plays, *([event(60, "game_end", winner)] if winner else [])]


WHOLE = game(DECK, "A")


@pytest.mark.parametrize(
    ("kept", "offered", "new"),
    [
        (WHOLE, [replace(line, on=None) if line.t % 9 == 0 else line for line in WHOLE], 0),
        (WHOLE, game(DECK[:12]), 0),
        (game(DECK[::2], "A"), WHOLE, 0),
        (game(DECK[:12]), WHOLE, 1),
        (game(DECK[:12]), game(DECK), 1),
        (game(DECK[:30], "A"), game(DECK[:10] + DECK[30:], "A"), 1),
        (WHOLE, game(DECK, "B"), 1),
    ],
    ids=[
        "read a little differently",
        "the start of a kept game",
        "a finished game that was half seen",
        "the whole of a kept start",
        "more of a kept start",
        "the same deal played otherwise",
        "another winner",
    ],
)
def test_a_game_is_left_out_only_if_the_history_holds_it(kept, offered, new, tmp_path):
    add_log(write_log(tmp_path / "kept.jsonl", kept))
    assert add_log(write_log(tmp_path / "offered.jsonl", offered)).new == new
