"""How low the camera can go: one simulated deal, filmed from lower and lower."""

from dataclasses import replace
from pathlib import Path

from benchmarks.scoring import print_faults, score
from datasets.simulator import CALM, Camera, film, play_game
from referee.engine import Referee
from referee.games.events.event import Event
from referee.learning.art import drawn_art, load_art
from referee.sources import Frame

_SEED = 2000


def run(data: Path | None, tilts_deg: tuple[float, ...] = (0, 35, 45, 55, 65)) -> None:
    art = load_art(data / "test") if data else drawn_art(_SEED, decks=1, surfaces=1, hands=2)
    game = play_game(_SEED, style=replace(CALM, illegal=0.08), max_deals=1)
    print(f"Camera tilt from straight down, one simulated deal of {game.duration_s:.0f} s at 720p15")
    for tilt_deg in tilts_deg:
        referee = Referee()
        events: list[Event] = []
        for t, picture in film(game, art, _SEED, Camera(fps=15, tilt_deg=tilt_deg, heights=True)):
            events += referee.update(Frame(t, picture))
        result = score(game.truth, events + referee.finish())
        print_faults(f"{tilt_deg:.0f} degrees", result.faults())
        found = ", ".join("{} {} of {}".format(kind, *result.ratio(kind)) for kind in ("play", "illegal_play", "stall"))
        print(f"  {tilt_deg:.0f} degrees: {found}, false calls {len(result.false_calls)}")
