// The enrolment camera. It follows one person, so that whoever else is in view is never learned.

import { drawBoxes, shapeFrame } from "./boxes.js";
import { Camera } from "./camera.js";
import { byId, setText } from "./dom.js";
import { fileOfFrame, track } from "./live.js";

const SHOTS = 5;
const SHOT_GAP_MS = 700;

export class Booth {
  #subject = null; // the key of the visit that is followed
  #settled = false; // by a click or a shot; only a click changes the subject after that
  #shotsLeft = 0;
  #lastShot = -Infinity;

  /** `onShot` is called with a frame and the subject's box in it. */
  constructor(onStart, onShot, onError) {
    Object.assign(this, { onStart, onShot });
    this.camera = new Camera(byId("posing"), byId("pose"), () => this.#onSwitch(), onError);
    byId("shoot").onclick = () => {
      this.#shotsLeft = this.#shotsLeft ? 0 : SHOTS;
      this.#settled ||= this.#subject !== null;
    };
  }

  #onSwitch() {
    [this.#subject, this.#settled, this.#shotsLeft] = [null, false, 0];
    byId("booth").hidden = !this.camera.running;
    this.#onFaces([]);
    if (!this.camera.running) return;
    this.onStart();
    shapeFrame(byId("booth-frame"), this.camera.size);
    track(this.camera, (faces) => this.#onFaces(faces));
  }

  #onFaces(faces) {
    let subject = faces.find(({ key }) => key === this.#subject);
    if (!subject && !this.#settled) {
      [subject] = faces.toSorted((a, b) => b.box[2] - a.box[2]);
      this.#subject = subject?.key ?? null;
    }
    if (subject && this.#shotsLeft && performance.now() - this.#lastShot >= SHOT_GAP_MS) {
      [this.#settled, this.#lastShot] = [true, performance.now()];
      this.#shotsLeft--;
      this.onShot(fileOfFrame(subject.frame), subject.box);
    }
    const marks = faces.map((face) => ({
      key: face.key,
      box: face.box,
      label: face === subject ? "To enrol" : "Not this one",
      strong: face === subject,
      onPick: () => ([this.#subject, this.#settled] = [face.key, true]),
    }));
    drawBoxes(byId("posers"), marks, this.camera.size, true);
    setText(byId("shoot"), this.#shotsLeft ? "Stop" : `Take ${SHOTS} photos`);
    setText(byId("prompt"), this.#prompt(subject, faces.length));
  }

  #prompt(subject, inView) {
    if (!inView) return "Face the camera.";
    if (!subject) return "Lost sight of the person. Click their face to go on.";
    if (this.#shotsLeft) return `Photo ${SHOTS - this.#shotsLeft + 1} of ${SHOTS}. Turn your head a little.`;
    return inView > 1 ? "Click a face to enrol that person instead." : "";
  }
}
