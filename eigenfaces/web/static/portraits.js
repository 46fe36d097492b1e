// A face, cut from its picture to fill a square canvas.

function squareIn([x, y, width, height]) {
  const side = Math.min(width, height);
  return [x + (width - side) / 2, y + (height - side) / 2, side, side];
}

/** From an <img> that shows, perhaps reduced, the image of `size` in which the `box` lies. */
export function drawPortrait(canvas, image, box, size) {
  const scale = image.naturalWidth / size[0];
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, ...squareIn(box).map((value) => value * scale), 0, 0, canvas.width, canvas.height);
}

/** From the camera's frame that was judged. By now the <video> may show someone else there. */
export function drawFromFrame(canvas, { greys, size: [width, height] }, box) {
  const [left, top, side] = squareIn(box);
  const portrait = new ImageData(canvas.width, canvas.height);
  const step = side / canvas.width;
  for (let row = 0, at = 0; row < canvas.height; row++) {
    for (let column = 0; column < canvas.width; column++, at += 4) {
      const [x, y] = [Math.floor(left + column * step), Math.floor(top + row * step)];
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      portrait.data[at] = portrait.data[at + 1] = portrait.data[at + 2] = greys[y * width + x];
      portrait.data[at + 3] = 255;
    }
  }
  canvas.getContext("2d").putImageData(portrait, 0, 0);
}
