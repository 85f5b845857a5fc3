"""The history page: past games, their reports and recordings, and changing them."""

from collections.abc import Sequence

from pydantic import BaseModel
from pydantic_core import to_json
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from referee.app.display.clips import Clips
from referee.app.display.wording import clock, rules_text
from referee.app.page import STATIC
from referee.app.page.players import Players, past_players
from referee.app.page.server import posted
from referee.app.report.html import report_html, report_policy
from referee.common.errors import RefereeError
from referee.games.history.clips import clips_beside
from referee.games.history.edits import choose_result, delete_game, find_game, finish_deleting, rename_game
from referee.games.history.past import Result, load_history
from referee.games.history.recordings import delete_recordings, recording_files, recordings
from referee.games.history.scores import RECENT_GAMES, careers, head_to_head
from referee.games.history.spreadsheet import history_csv
from referee.games.record.game import GameRecord


class Game(BaseModel):
    id: str


class Names(Game, Players):
    pass


class Video(BaseModel):
    name: str


def history_routes() -> list[Route]:
    """No path has a second part, so that the page's relative addresses work at `/history` as at `/`."""
    return [
        Route("/history", lambda _: FileResponse(STATIC / "history.html")),
        Route("/history.json", _history),
        Route("/history.csv", _csv),
        Route("/history-report", _report),
        Route("/history-video", _video),
        posted("/history-delete-video", _delete_video),
        posted("/history-rename", _rename),
        posted("/history-choose", _choose),
        posted("/history-delete", _delete),
    ]


def report_response(games: Sequence[GameRecord], clips: Clips | None, *, to_save: bool = False) -> Response:
    """Only this program's own pages may frame it."""
    headers = {"Content-Security-Policy": f"{report_policy()}; frame-ancestors 'self'", "X-Frame-Options": "SAMEORIGIN"}
    if to_save:
        headers["Content-Disposition"] = f'attachment; filename="spit-{games[0].date:%Y-%m-%d-%H%M}.report.html"'
    pieces = (piece.encode(errors="replace") for piece in report_html(games, clips))
    return StreamingResponse(pieces, headers=headers, media_type="text/html")


def _history(_: Request) -> Response:
    if (history := load_history()).unerased:
        finish_deleting()
    games = [
        _in_brief(game)
        | {"game": game.game, "others": [_in_brief(other) for other in history.results[game.game][-2::-1]]}
        for game in reversed(history.games)
    ]
    answer = {
        "games": games,
        "recordings": [
            {"name": name, "date": each.date, "bytes": each.size_bytes, "games": each.games}
            for name, each in recordings(history).items()
        ],
        "players": past_players(game.names for game in reversed(history.games)),
        "scores": head_to_head(history.games),
        "careers": careers(history.games),
        "recent": RECENT_GAMES,
        "skipped": [text.encode(errors="replace").decode() for text in history.skipped],
    }
    return Response(to_json(answer), media_type="application/json")


def _in_brief(result: Result) -> dict[str, object]:
    return {
        "id": result.id,
        "date": result.date.isoformat(),
        "source": result.source,
        "names": result.names,
        "finished": result.finished,
        "winner": result.winner,
        "deals": result.deals,
        "rules": rules_text(result.rules),
        "length": clock(result.duration_s),
    }


def _csv(_: Request) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="spit-history.csv"'}
    return Response(history_csv(load_history().games), headers=headers, media_type="text/csv")


def _report(request: Request) -> Response:
    try:
        log, game = find_game(request.query_params.get("id", ""))
    except RefereeError as error:
        return PlainTextResponse(str(error), 404)
    return report_response([game], clips_beside(log), to_save="save" in request.query_params)


def _video(request: Request) -> Response:
    path = recording_files().get(request.query_params.get("name", ""))
    return FileResponse(path, media_type="video/mp4") if path else PlainTextResponse("There is no such video.", 404)


def _delete_video(video: Video) -> None:
    delete_recordings(path for name, path in recording_files().items() if name == video.name)


def _rename(names: Names) -> None:
    rename_game(names.id, names.checked())


def _choose(result: Game) -> None:
    choose_result(result.id)


def _delete(game: Game) -> None:
    delete_game(game.id)
