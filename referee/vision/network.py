"""Running an exported model."""

import zlib
from pathlib import Path

import numpy as np
import onnxruntime

from referee.common.errors import RefereeError
from referee.common.pixels import Floats, Image
from referee.common.storage import bundled

MODELS = ("locator", "reader", "index")
_SEAL = b"\x32\x0ecrc32:"
"""With eight hexadecimal digits after it, this is the `doc_string` field of an ONNX model."""


def sealed(model: bytes) -> bytes:
    """The model with a checksum at its end. Damaged weights would otherwise load, and misread cards."""
    return model + _SEAL + b"%08x" % zlib.crc32(model)


def model_file(name: str, folder: Path | None = None) -> Path:
    """One of `MODELS`: from `folder` if it is there, or else the built-in one."""
    own = folder / f"{name}.onnx" if folder else None
    return own if own and own.exists() else bundled("models") / f"{name}.onnx"


def session_of(model: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The models are too small to gain from threads, and the other core is busy decoding.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every picture size it has met.
    # Or it would guess from the first bytes, and might run another graph than the one that was checked.
    options.add_session_config_entry("session.load_model_format", "ONNX")
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"], enable_fallback=False)


class Network:
    """An ONNX model from a batch of 8-bit BGR pictures to raw numbers for each picture, or each cell.

    `outputs` are the counts of those numbers that the caller understands.
    """

    def __init__(self, model: Path | bytes, *outputs: int) -> None:
        name = model if isinstance(model, Path) else "in the deck"
        try:
            content = model.read_bytes() if isinstance(model, Path) else model
            weights, seal, _ = content.rpartition(_SEAL)
            if seal and sealed(weights) != content:
                raise ValueError("wrong checksum")
            self._session = session_of(content)
            fits = (
                self._session.get_inputs()[0].name == "pixels" and self._session.get_outputs()[0].shape[-1] in outputs
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise RefereeError(f"The model {name} is missing or damaged. Install it again.") from error
        if not fits:
            raise RefereeError(f"The model {name} was not made for this version of the referee. Install it again.")

    def __call__(self, pictures: Image) -> Floats:
        return self.all(pictures)[0]

    def all(self, pictures: Image) -> list[Floats]:
        """The reader gives its features too."""
        return list(self._session.run(None, {"pixels": pictures}))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * logits))


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))
