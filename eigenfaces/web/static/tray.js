// The photos that wait to be enrolled. Each shows the face that will be learned from it.

import { call } from "./api.js";
import { askFace } from "./dialogs.js";
import { byId, make } from "./dom.js";
import { numberAt } from "./learn.js";
import { pathOf } from "./names.js";

export class Tray {
  photos = new Set(); // each has a `file`, and the number of its `face` once that is settled
  #checked = Promise.resolve(); // until every photo has been looked at
  #name = "";

  /** `onSkip` is called with a file's path and a reason, `onError` with a sentence. */
  constructor(onChange, onSkip, onError) {
    Object.assign(this, { onChange, onSkip, onError });
  }

  /** With a `box`, the face there is the one to learn. */
  add(file, box) {
    const drop = make("button", { type: "button", className: "drop", ariaLabel: `Leave out ${file.name}` }, "×");
    const tile = make("li", { className: "tile", title: pathOf(file) }, make("div"), make("bdi", {}, file.name), drop);
    const photo = { file, tile };
    drop.onclick = () => {
      this.remove(photo);
      byId("choose-portraits").focus();
    };
    byId("staged").append(tile);
    this.photos.add(photo);
    this.onChange();
    this.#inTurn(() => this.photos.has(photo) && this.#check(photo, box));
  }

  remove(photo) {
    photo.tile.remove();
    this.photos.delete(photo);
    this.onChange();
  }

  /** Which of several faces is the person's depends on who that is, and on the model. */
  proposeFor(name) {
    this.#name = name;
    return this.#inTurn(async () => {
      for (const photo of this.photos) if (photo.isOpen && name === this.#name) await this.#propose(photo);
    });
  }

  /** The photos to learn as `name`. Of several faces, only one that is on show now is ever taken. */
  async readyFor(name) {
    const shown = new Map([...this.photos].map((photo) => [photo, photo.face]));
    await this.proposeFor(name);
    return [...this.photos].filter((photo) => photo.face && (!photo.isOpen || photo.face === shown.get(photo)));
  }

  #inTurn(work) {
    return (this.#checked = this.#checked.then(work));
  }

  async #check(photo, box) {
    try {
      photo.crops = await call("POST", "crops", {}, photo.file);
      if (!photo.crops[0].box) throw new Error("no face was found");
      photo.isOpen = photo.crops.length > 1 && !box; // until the user chooses
      if (photo.isOpen) {
        photo.tile.append(this.#makeChooser(photo));
        return await this.#propose(photo);
      }
      show(photo, box ? numberAt(box, photo.crops) : 1);
      if (!photo.face) throw new Error("the face is not clear enough in this frame");
    } catch (error) {
      if (this.photos.has(photo)) this.onSkip(pathOf(photo.file), error.message);
      this.remove(photo);
    }
  }

  async #propose(photo) {
    const { face } = await call("POST", "choice", { name: this.#name }, photo.file).catch(() => ({})); // the user can still choose
    if (photo.isOpen) show(photo, face);
  }

  #makeChooser(photo) {
    const button = make("button", { type: "button", className: "choose", ariaLabel: `Choose the face in ${photo.file.name}` }, "Choose");
    button.onclick = async () => {
      try {
        const face = await askFace(await call("POST", "preview", {}, photo.file), photo.crops, photo.face);
        if (face) show(Object.assign(photo, { isOpen: false }), face);
      } catch (error) {
        this.onError(`${photo.file.name}: ${error.message}`);
      }
    };
    return button;
  }
}

function show(photo, face) {
  const { crops, tile } = Object.assign(photo, { face });
  tile.firstChild.replaceWith(face ? make("img", { src: crops[face - 1].picture, alt: "" }) : make("div", {}, `${crops.length} faces`));
}
