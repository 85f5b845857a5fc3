"""The only door to Ultralytics, which by default reports usage and installs packages."""

import os
import tempfile

import cv2
import numpy as np
import PIL.Image
import torch

_settings = tempfile.TemporaryDirectory(prefix="spit-referee-")  # Leaves a user's own Ultralytics settings alone.
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="False", YOLO_VERBOSE="False", YOLO_CONFIG_DIR=_settings.name)
_threads = cv2.getNumThreads(), torch.get_num_threads()
_open, _printing = PIL.Image.open, np.get_printoptions()

from ultralytics.nn.modules import Classify  # noqa: E402
from ultralytics.nn.tasks import parse_model  # noqa: E402
from ultralytics.utils import YAML  # noqa: E402

# Importing it changes other libraries. Its own Image.open tries to install a package when a file is unreadable.
PIL.Image.open = _open
np.set_printoptions(**_printing)
cv2.setNumThreads(_threads[0])
torch.set_num_threads(_threads[1])

__all__ = ["YAML", "Classify", "parse_model"]
