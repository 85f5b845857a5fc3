"""What the page and the report share: clips, H.264, wording, and the scripts and styles that draw a game."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"
