# The reader: a YOLO classifier on a straightened 112 x 160 card. referee/vision/reader.py names its 32 outputs.
activation: torch.nn.ReLU() # Unlike SiLU, it loses nothing in INT8.
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 3, Bottleneck, [64]]
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 3, Bottleneck, [128]]
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, Bottleneck, [128]]
head:
  - [-1, 1, Conv, [160, [5, 4], 1, 0]] # Spans the whole map: pooling would forget where the pips and corners are.
  - [-1, 1, Classify, [32]]
