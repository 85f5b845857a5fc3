"""The `train` extra, which refereeing does without."""

import sys
from importlib.util import find_spec

from referee.common.errors import RefereeError
from referee.common.storage import bundled

_MODULES = ("torch", "ultralytics", "safetensors")


def require_train_extra(work: str) -> None:
    """The message installs by path: on PyPI, the name spit-referee is not this project's."""
    if not all(find_spec(module) for module in _MODULES):
        checkout = bundled("models").parent
        source = f'--editable "{checkout}' if (checkout / "pyproject.toml").exists() else '"PATH/TO/spit-referee'
        install = f'"{sys.executable}" -m pip install {source}[train]"'
        raise RefereeError(f"{work} needs the train extra. Install it from this project's folder: {install}")
