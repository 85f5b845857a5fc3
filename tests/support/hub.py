"""Where the natural voice is fetched from. A tiny model that hums stands in for the 64 MB one."""

import hashlib
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import onnx

from referee.app.voice import SAMPLE_RATE, piper_voice

HUM = """<ir_version: 8, opset_import: ["" : 17]>
hum (int64[1, N] input, int64[1] input_lengths, float[3] scales) => (float[1, 1, 5000] output) {
    shape = Constant<value = int64[3] {1, 1, 5000}>()
    output = ConstantOfShape<value = float[1] {0.5}>(shape)
}"""
CONFIG = {
    "audio": {"sample_rate": SAMPLE_RATE},
    "espeak": {"voice": "en-us"},
    "num_symbols": 3,
    "num_speakers": 1,
    "phoneme_id_map": {"_": [0], "^": [1], "$": [2]},
}


@contextmanager
def voice_hub(tmp_path, monkeypatch):
    """The folder that the voice is downloaded from."""
    files = {
        f"{piper_voice.MODEL}.json": json.dumps(CONFIG).encode(),
        piper_voice.MODEL: onnx.parser.parse_model(HUM).SerializeToString(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        monkeypatch.setitem(piper_voice.FILES, name, (len(data), hashlib.sha256(data).hexdigest()))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        monkeypatch.setattr(piper_voice, "FOLDER_URL", f"http://127.0.0.1:{server.server_port}/")
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield tmp_path
        server.shutdown()
