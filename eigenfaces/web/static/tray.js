// The photos that wait to be enrolled. Each shows the face that would be learned from it.

import { call } from "./api.js";
import { askFace } from "./dialogs.js";
import { byId, make } from "./dom.js";
import { numberAt } from "./learn.js";

export class Tray {
  photos = new Set(); // each has a `file`, and the number of its `face` once that is settled
  checked = Promise.resolve(); // until every photo has been looked at

  /** `onSkip` is called with a file's name and a reason, `onError` with a sentence. */
  constructor(onChange, onSkip, onError) {
    Object.assign(this, { onChange, onSkip, onError });
  }

  /** With a `box`, the face there is the one to learn. */
  add(file, box) {
    const drop = make("button", { type: "button", className: "drop", ariaLabel: `Leave out ${file.name}` }, "×");
    const tile = make("li", { className: "tile", title: file.name }, make("div"), make("bdi", {}, file.name), drop);
    const photo = { file, tile };
    drop.onclick = () => {
      this.remove(photo);
      byId("choose-portraits").focus();
    };
    byId("staged").append(tile);
    this.photos.add(photo);
    this.onChange();
    this.checked = this.checked.then(() => this.photos.has(photo) && this.#check(photo, box));
  }

  remove(photo) {
    photo.tile.remove();
    this.photos.delete(photo);
    this.onChange();
  }

  async #check(photo, box) {
    try {
      photo.crops = await call("POST", "crops", {}, photo.file);
      if (!photo.crops[0].box) throw new Error("no face was found");
      if (photo.crops.length > 1 && !box) photo.tile.append(this.#makeChooser(photo));
      if (box) choose(photo, numberAt(box, photo.crops));
      else if (photo.crops.length === 1) choose(photo, 1);
      else photo.tile.firstChild.textContent = `${photo.crops.length} faces`;
    } catch (error) {
      if (this.photos.has(photo)) this.onSkip(photo.file.name, error.message);
      this.remove(photo);
    }
  }

  #makeChooser(photo) {
    const button = make("button", { type: "button", className: "choose", ariaLabel: `Choose the face in ${photo.file.name}` }, "Choose");
    button.onclick = async () => {
      try {
        const face = await askFace(await call("POST", "preview", {}, photo.file), photo.crops, photo.face);
        if (face) choose(photo, face);
      } catch (error) {
        this.onError(`${photo.file.name}: ${error.message}`);
      }
    };
    return button;
  }
}

function choose(photo, face) {
  photo.face = face;
  photo.tile.firstChild.replaceWith(make("img", { src: photo.crops[face - 1].picture, alt: "" }));
}
