"""Each file in saved/ is a mistake that a player sent and that has been fixed. See docs/contributing.md."""

from pathlib import Path

import pytest

from referee.games.mistakes.replay import replay_mistake


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("saved").glob("*.zip")), ids=lambda file: file.stem)
def test_the_mistake_is_no_longer_made(file):
    replayed = replay_mistake(file)
    assert not replayed.is_still_made, replayed.mistake.claim.said
