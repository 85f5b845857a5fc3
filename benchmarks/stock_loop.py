"""`python -m benchmarks.stock_loop VIDEO FRAMES` prints the frames a second of stock YOLOv8n run on every frame."""

import os
import sys
import time

import cv2
import torch

import referee.learning.training.yolo  # noqa: F401  It keeps Ultralytics offline.


def frames_per_s(video: str, frames: int) -> float:
    from ultralytics.models import YOLO

    model, capture = YOLO("yolov8n.yaml"), cv2.VideoCapture(video)
    for _ in range(3):
        model.predict(capture.read()[1], imgsz=640, device="cpu", verbose=False)
    torch.set_num_threads(os.cpu_count() or 1)  # Ultralytics' first prediction leaves one core unused
    model.predict(capture.read()[1], imgsz=640, device="cpu", verbose=False)
    began = time.perf_counter()
    for _ in range(frames):
        model.predict(capture.read()[1], imgsz=640, device="cpu", verbose=False)
    assert torch.get_num_threads() == os.cpu_count()
    return frames / (time.perf_counter() - began)


if __name__ == "__main__":
    print(frames_per_s(sys.argv[1], int(sys.argv[2])))
