// Face space in the browser: a face is the mean plus a weighted sum of eigenfaces.

export class Subspace {
  /** From the answer of /api/space. */
  constructor({ size, mean, components, variances, total_variance }) {
    [this.width, this.height] = size;
    this.mean = floats(mean);
    const [all, length] = [floats(components), this.mean.length];
    this.eigenfaces = variances.map((_, index) => all.subarray(index * length, (index + 1) * length));
    this.deviations = variances.map(Math.sqrt);
    this.shares = variances.map((variance) => variance / total_variance);
  }

  /** The weight of each eigenface in a face. */
  project(pixels) {
    const centred = this.mean.map((mean, at) => pixels[at] - mean);
    return this.eigenfaces.map((eigenface) => eigenface.reduce((sum, value, at) => sum + value * centred[at], 0));
  }

  /** The face with these weights on the leading eigenfaces. */
  combine(weights) {
    const pixels = this.mean.slice();
    weights.forEach((weight, index) => {
      const eigenface = this.eigenfaces[index];
      for (let at = 0; at < pixels.length; at++) pixels[at] += weight * eigenface[at];
    });
    return pixels;
  }

  /** An eigenface as grey levels, with zero as middle grey. */
  picture(index) {
    const peak = this.eigenfaces[index].reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return this.eigenfaces[index].map((value) => 128 + (127 * value) / peak);
  }

  /** Show grey levels from 0 to 255. */
  paint(canvas, pixels) {
    const image = new ImageData(this.width, this.height);
    pixels.forEach((grey, at) => {
      image.data[4 * at] = image.data[4 * at + 1] = image.data[4 * at + 2] = grey;
      image.data[4 * at + 3] = 255;
    });
    Object.assign(canvas, { width: this.width, height: this.height }).getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  /** The grey levels of a crop that the server sends as a picture. */
  async read(url) {
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    const context = new OffscreenCanvas(this.width, this.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return context.getImageData(0, 0, this.width, this.height).data.filter((_, at) => at % 4 === 0);
  }
}

function floats(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float32Array(bytes.buffer);
}
