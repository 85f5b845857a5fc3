"""The rules and the switches, as the page words them: just as its set-up form does."""

import re
from collections.abc import Iterable
from typing import Any

from referee.app.live import Status
from referee.common.errors import RefereeError
from referee.games.events.switches import CALL_KINDS
from referee.rules import HOUSE_RULES, Rules


def rules_json(status: Status) -> dict[str, Any]:
    in_force, suggested = status.setup.rules_in_force.names, status.camera.suggested_rules
    noticed = [name for name in status.game.noticed_rules if name not in in_force]
    suggestion, is_speed = None, status.setup.rules.speed
    if suggested is not None:
        changes = _words(name for name in suggested if name not in in_force)
        words = f"Play with: {'; '.join(changes) or 'Five stock piles, of 1 to 5 cards'}"
        if ("speed" in suggested) != is_speed:
            words = "Play Spit" if is_speed else "Play Speed"
        suggestion = {"rules": suggested, "words": words}
    return {
        "is_speed": is_speed,
        "in_force": _words(in_force),
        "noticed": list(zip(noticed, _words(noticed), strict=True)),
        "suggested": suggestion,
        "calls_off": [CALL_KINDS[kind] for kind in status.setup.calls_off],
    }


def rules_ticked(names: Iterable[str]) -> Rules:
    try:
        return Rules.named(names)
    except RefereeError as error:
        any_name = "|".join(HOUSE_RULES)
        raise RefereeError(re.sub(any_name, lambda name: f'"{HOUSE_RULES[name[0]].summary}"', str(error))) from None


def _words(names: Iterable[str]) -> list[str]:
    return [HOUSE_RULES[name].summary for name in names]
