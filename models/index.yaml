# The index reader: a YOLO classifier on one 40 x 56 corner of a court card. referee/vision/index.py names its outputs.
activation: torch.nn.ReLU() # Unlike SiLU, it loses nothing in INT8.
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [96, 3, 2]]
head:
  - [-1, 1, nn.MaxPool2d, [[7, 5]]] # Makers put the letter at different distances from the corner.
  - [-1, 1, Classify, [15]]
