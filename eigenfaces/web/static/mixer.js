// Mixing a face, with a slider for each of the leading eigenfaces.

import { byId, make, syncChildren } from "./dom.js";

const SLIDERS = 12;
const sliders = () => [...byId("sliders").querySelectorAll("input")];

export class Mixer {
  #space;

  /** `onMix` is called with the weight of each eigenface. */
  constructor(onMix) {
    this.onMix = onMix;
    byId("sliders").oninput = () => this.#mix();
    byId("shuffle").onclick = () => this.#set(normal);
    byId("reset").onclick = () => this.#set(() => 0);
  }

  /** The sliders stay where they are. */
  load(space) {
    this.#space = space;
    const leading = space.shares.slice(0, SLIDERS).map((_, index) => index);
    syncChildren(byId("sliders"), leading, makeSlider, (slider, index) => space.paint(slider.firstChild, space.picture(index)));
    this.#mix();
  }

  #set(value) {
    for (const slider of sliders()) slider.value = value();
    this.#mix();
  }

  #mix() {
    const weights = sliders().map((slider, index) => {
      const value = slider.valueAsNumber;
      slider.nextSibling.textContent = `${value > 0 ? "+" : value < 0 ? "−" : ""}${Math.abs(value).toFixed(1)}`;
      return value * this.#space.deviations[index];
    });
    this.#space.paint(byId("mixed"), this.#space.combine(weights));
    this.onMix(weights);
  }
}

function makeSlider(index) {
  const input = make("input", { type: "range", min: -3, max: 3, step: 0.1, value: 0, ariaLabel: `Eigenface ${index + 1}` });
  return make("label", { className: "slider" }, make("canvas"), make("b", {}, `${index + 1}`), input, make("span"));
}

/** A standard normal number, by Box and Muller's method. */
function normal() {
  return Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
}
