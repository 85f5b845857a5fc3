"""The scripts and styles that the pages, the phone and the report share."""

import base64
import hashlib
from pathlib import Path

STATIC = Path(__file__).parent / "static"


def script_hash(script: str) -> str:
    """How a content security policy names a script that is written into a page."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
