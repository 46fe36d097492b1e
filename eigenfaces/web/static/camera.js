// The camera, shown in a <video> and switched by a button.

const CAUSES = {
  NotAllowedError: "The browser may not use the camera. Allow it in the address bar, and try again.",
  NotFoundError: "No camera was found.",
  NotReadableError: "The camera could not be started. Is another program using it?",
};

export class Camera {
  #stream = null;
  #turn = 0; // counts stops, so that a start can tell that it was overtaken
  #context = make2d();

  /** `onSwitch` is called when the camera has started or stopped, `onError` with a sentence. */
  constructor(video, button, onSwitch, onError) {
    Object.assign(this, { video, button, onSwitch, onError });
    button.onclick = () => (this.running ? this.stop() : this.#start());
  }

  /** The same for as long as the camera runs, and null while it does not. */
  get stream() {
    return this.#stream;
  }

  get size() {
    return [this.video.videoWidth, this.video.videoHeight];
  }

  get running() {
    return this.#stream !== null;
  }

  async #start() {
    const turn = ++this.#turn;
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia({ video: { width: 640, height: 480 } });
      if (turn === this.#turn) {
        this.video.srcObject = stream;
        await this.video.play();
      }
    } catch (error) {
      if (turn === this.#turn) this.onError(CAUSES[error.name] ?? `The camera failed: ${error.message}`);
      return release(stream);
    }
    if (turn !== this.#turn) return release(stream);
    stream.getVideoTracks()[0].onended = () => {
      this.stop();
      this.onError("The camera was disconnected.");
    };
    this.#switchTo(stream);
  }

  stop() {
    this.#turn++;
    if (!this.running) return;
    release(this.#stream);
    this.video.srcObject = null;
    this.#switchTo(null);
  }

  #switchTo(stream) {
    this.#stream = stream;
    this.button.textContent = stream ? "Stop camera" : "Start camera";
    this.onSwitch();
  }

  /** The present frame. Its `file` is a PGM, which costs no time to pack or unpack. */
  grab() {
    const [width, height] = this.size;
    const canvas = this.#context.canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#context.drawImage(this.video, 0, 0);
    const rgba = this.#context.getImageData(0, 0, width, height).data;
    const header = new TextEncoder().encode(`P5 ${width} ${height} 255\n`);
    const file = new Uint8Array(header.length + width * height);
    file.set(header);
    for (let from = 0, to = header.length; to < file.length; from += 4, to++) {
      file[to] = (77 * rgba[from] + 150 * rgba[from + 1] + 29 * rgba[from + 2] + 128) >> 8;
    }
    // A blob, because with developer tools attached the browser copies any other body to them.
    return { file: new Blob([file]), greys: file.subarray(header.length), size: [width, height], time: new Date() };
  }
}

function make2d() {
  return document.createElement("canvas").getContext("2d", { willReadFrequently: true });
}

function release(stream) {
  stream?.getTracks().forEach((track) => track.stop());
}
