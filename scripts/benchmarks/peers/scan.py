"""`scan.py PHOTO SIDE` prints the box of each face from that size up, by OpenCV's plain calls."""

import json
import sys

import cv2

from scripts.benchmarks.peers.opencv import cascade

if __name__ == "__main__":
    photo, side = sys.argv[1], int(sys.argv[2])
    for box in cascade().detectMultiScale(cv2.imread(photo), minSize=(side, side)):
        print(json.dumps({"box": box.tolist()}))
