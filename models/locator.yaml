# The locator: a small YOLO with one dense head at stride 8. referee/vision/locator.py names its 17 outputs.
activation: torch.nn.ReLU() # Unlike SiLU, it loses nothing in INT8.
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]] # 3: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 5: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, Bottleneck, [128]] # 7: stride 32
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1]]
  - [-1, 1, Bottleneck, [96]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1]]
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [64, 1]]
  - [-1, 1, nn.Conv2d, [64, 17, 1]]
