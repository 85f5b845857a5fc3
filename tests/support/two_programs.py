"""Two programs change one history at once, and are killed as they do. Run it with a seed and a number of rounds."""

import os
import signal
import sys
import time
import traceback
from contextlib import suppress
from random import Random

from referee.common.errors import RefereeError
from referee.common.storage import games_folder, new_log_file, sweep
from referee.games.events.log import EventLog
from referee.games.history.clips import beside
from referee.games.history.edits import choose_result, delete_game, find_game, finish_deleting, rename_game
from referee.games.history.past import load_history
from referee.games.history.shelf import GONE
from referee.rules import Rules
from tests.support.logs import clip_of, filmed_otherwise, header, keep, long_match

FILE_OPERATIONS = {"open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.utime", "fcntl.flock"}
PLAYS, CLIPS = 12, 4
NUMBERS = {}
"""Each game's, by its first two cards."""


def match(number):
    """An even game and the next are one sitting."""
    seed = next(seed for seed in range(number * 99, 10**9) if NUMBERS.setdefault(opening(seed), number) == number)
    return long_match(seed, 100 * (number % 2), plays=PLAYS)


def opening(seed):
    return tuple(str(line.card) for line in long_match(seed, plays=PLAYS)[1:3])


def held():
    """The result that counts of each game, by its number. One that was cut off at its first card has none."""
    history, games = load_history(), {}
    assert history.skipped == []
    for game in history.games:
        if (number := NUMBERS.get(tuple(step.partition("/")[0] for step in game.trail.split()[:2]))) is not None:
            assert number not in games, f"game {number} is doubled"
            games[number] = game
    return games


def finished(number):
    """Waits for the other program to play it."""
    for _ in range(20):
        if (game := held().get(number)) and game.finished:
            return game
        time.sleep(0.002)
    raise RefereeError(GONE)


def act(doing, number, rng, done):
    if doing == "play":
        with EventLog(new_log_file(), **header()) as log:
            for each in (number, number + 1):
                for line in match(each):
                    log.write(line)
        return done(number), done(number + 1)
    if doing == "keep":
        rules = Rules.named(rng.choice([[], ["no-wrap"]]))
        keep(filmed_otherwise(match(number), turned=rng.random() < 0.5), clip_of, rules=rules)
    elif doing == "rename":
        rename_game(finished(number).id, {"A": f"A{number}", "B": f"B{number}"})
    elif doing == "choose":
        results = load_history().results.get(finished(number).game, [])
        choose_result(rng.choice([result.id for result in results if result.finished] or [""]))
    else:
        delete_game(finished(number).id)
    return done(number)


def start(doing, number, seed):
    """The process, and a pipe that names the games for which it finished its work."""
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, reading
    rng = Random(seed)
    lives = [rng.choice([rng.randrange(40), rng.randrange(150), 10**9])]

    def at_each_file_operation(name, _):
        if name in FILE_OPERATIONS:
            lives[0] -= 1
            if lives[0] < 0:
                os.kill(os.getpid(), signal.SIGKILL)
            if rng.random() < 0.05:
                time.sleep(0.001)

    try:
        sys.addaudithook(at_each_file_operation)
        try:
            act(doing, number, rng, lambda game: os.write(writing, b"%d " % game))
        except RefereeError as error:
            assert str(error) == GONE, error
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def play_round(rng, fresh, before):
    """Returns the games that are there afterwards, and how many programs were killed."""
    shared = rng.choice([fresh, *list(before)[-3:]])
    first = rng.choice(["play", "keep"] if shared == fresh else ["keep", "rename", "delete", "choose"])
    second = rng.choice(["rename", "delete"] if first == "play" else ["keep", "keep", "rename", "delete", "choose"])
    other = shared if rng.random() < 0.6 or not before else rng.choice(list(before))
    match(fresh), match(fresh + 1)
    jobs, done, killed = [(first, shared), (second, other)], set(), 0
    for (doing, _), (pid, pipe) in zip(jobs, [start(*job, rng.random()) for job in jobs], strict=True):
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert code in (0, -signal.SIGKILL), jobs
        killed += code != 0
        with os.fdopen(pipe) as told:
            done |= {(doing, int(number)) for number in told.read().split()}

    sweep()  # as the next run does
    finish_deleting()
    after = held()
    for number in {*before, *(number for _, number in done)}:
        if ("delete", number) in jobs:
            if ("delete", number) in done and ("keep", number) not in jobs:
                assert number not in after, f"game {number} is not deleted"
            continue
        assert number in after, f"game {number} is lost"
        game = find_game(after[number].id)[1]
        if {("play", number), ("keep", number)} & done or (number in before and before[number].finished):
            assert len(game.events) == len(match(number)), f"game {number} has lost lines"
        if ("keep", number) in done:
            logs = [find_game(result.id)[0] for result in load_history().results[after[number].game]]
            assert max(len(list(beside(log, ".clips").glob("*"))) for log in logs) >= CLIPS, (
                f"game {number} has lost clips"
            )
        if ("rename", number) in done or (number in before and f"A{number}" in before[number].names.values()):
            assert f"A{number}" in game.names.values(), f"game {number} has lost its names"
    assert not [*games_folder().rglob(".*")]
    assert all(clips.with_suffix(".events.jsonl").exists() for clips in games_folder().glob("*.clips"))
    return after, killed


def main(seed, rounds):
    rng, games, kills = Random(seed), {}, 0
    for number in range(rounds):
        games, killed = play_round(rng, 2 * number, games)
        kills += killed
        for old in sorted(games)[:-8]:  # a small history keeps the rounds quick
            with suppress(RefereeError):
                delete_game(games.pop(old).id)
    print(f"{rounds} rounds, {kills} kills")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
