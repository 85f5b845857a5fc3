"""What the page at the table is shown, several times a second."""

from dataclasses import dataclass, replace
from typing import Any

from referee.app.display.wording import table_json
from referee.app.live import LiveGame, Status
from referee.app.live.pace import TOO_BUSY
from referee.app.page.keeper import Keeper
from referee.app.page.recording import Recorder
from referee.app.page.rules import rules_json
from referee.games.events.calls import call_for
from referee.games.events.event import Event
from referee.sources.phone import Phone
from referee.table.advice import HARD_TO_READ

_BEFORE_THE_SPIT = ("searching", "ready", "between_deals")


@dataclass(frozen=True)
class TableState:
    game: LiveGame
    recorder: Recorder
    keeper: Keeper
    run: str
    """It tells a tab that the referee has been started again."""
    is_demo: bool = False
    has_start_page: bool = False

    def to_json(self, known_calls: str | None) -> dict[str, Any]:
        """The calls are left out if the tab has that version of them."""
        book = self.keeper.book
        ended, status = book.closed, self.game.status()
        game, area = status.game, status.camera.area
        demo_is_over = ended and self.is_demo and self.game.ran_to_the_end
        result = self._result(status, demo_is_over)
        state = {
            "run": self.run,
            "game": book.game,
            "names": dict(status.setup.names),
            "table": table_json(replace(game, phase=book.banner.phase(game))),
            "result": result,
            "evening": list(self.keeper.evening.wins.items()) if game.phase == "over" else [],
            "is_before_the_spit": game.phase in _BEFORE_THE_SPIT,
            "is_under_way": book.sitting.all_games[-1].was_played and not (result or ended),
            "area": area.corners if area else None,
            "marks": [vars(mark) for mark in status.camera.marks],
            "advice": self._advice(status, has_result=result is not None),
            "rules": rules_json(status),
            "deck": status.setup.deck or status.camera.deck,
            "offers_teaching": book.banner.deck_is_unreadable or HARD_TO_READ in status.camera.advice,
            "caption": book.banner.to_json(game),
            "source": status.source_name,
            "is_phone": status.source_name == Phone.name,
            "fps": status.fps,
            "trouble": status.trouble,
            "camera_has_failed": status.trouble not in (None, TOO_BUSY),
            "paused": status.paused,
            "muted": status.muted,
            "recording": self.recorder.on and not status.paused,
            "ended": ended,
            "demo_is_over": demo_is_over,
            "is_demo": self.is_demo,
            "has_start_page": self.has_start_page,
            "t": status.t,
            "report": book.version + 1 if book.played else None,
        }
        if known_calls != (version := f"{self.run}-{book.version}"):
            state |= {"calls": book.calls_json(), "calls_version": version}
        return state

    def _result(self, status: Status, demo_is_over: bool) -> str | None:
        """The demo is one deal, so it ends on the winner of that."""
        end = Event("game_end", 0, 0, status.game.winner) if status.game.phase == "over" else None
        if demo_is_over and not end:
            end = self.keeper.book.sitting.all_games[-1].first_deal_end
        call = end and call_for(end, status.setup.names, status.setup.words)
        return call.text if call else None

    def _advice(self, status: Status, has_result: bool) -> list[str]:
        book = self.keeper.book
        aside = (status.trouble or book.banner.recent_notice) if has_result else None  # the result keeps the banner
        # The advice on aiming is for the game that the rules are set for. In the demo there is nothing to aim.
        can_aim = status.camera.suggested_rules is None and not self.is_demo
        aiming = (*status.camera.advice, book.banner.advice) if can_aim else ()
        sound = f"No sound. {status.sound_trouble}" if status.sound_trouble and not status.muted else None
        return [text for text in (aside, *aiming, self.recorder.trouble, book.trouble, sound) if text]
