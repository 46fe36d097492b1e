"""`every_frame.py MODEL VIDEO` runs OpenCV's cascade and LBPH on each frame, as tutorials do."""

import sys

import cv2

from scripts.benchmarks.peers.command import SIZE
from scripts.benchmarks.peers.opencv import cascade, load

if __name__ == "__main__":
    model, video = load(sys.argv[1], "lbph"), cv2.VideoCapture(sys.argv[2])
    while (frame := video.read()[1]) is not None:
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        for x, y, width, height in cascade().detectMultiScale(grey):
            label, _ = model.predict(cv2.resize(grey[y : y + height, x : x + width], SIZE))
            print(model.getLabelInfo(label))
