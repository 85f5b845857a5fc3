"""What the page and the report share: clips, H.264, wording, and the scripts and styles that draw a game."""

import base64
import hashlib
from pathlib import Path

STATIC = Path(__file__).parent / "static"


def script_hash(script: str) -> str:
    """How a content security policy names a script that is written into a page."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
