// The album's faces that fell just short of a name, side by side under that name, to tick and confirm.

import { photos } from "./album.js";
import { call, isImported, showPhoto } from "./api.js";
import { byId, counted, make, setText, syncChildren } from "./dom.js";
import { learn } from "./learn.js";
import { inOrder, pathOf } from "./names.js";
import { drawPortrait } from "./portraits.js";

const [section, groups] = ["near-misses", "near-groups"].map(byId);
let painting = Promise.resolve();
let redraw;

/** Those of the `people`, or of everyone if none is given. `onPick` is called with a photo to show whole. */
export function showNearMisses(people, onPick) {
  redraw = () => showNearMisses(people, onPick);
  const misses = photos.flatMap((photo) =>
    (photo.faces ?? [])
      .filter((face) => face.near_miss)
      .map((face) => ({ ...face, name: face.candidates[0].name, onPick: () => onPick(photo) }))
      .filter(({ name }) => (!people.length || people.includes(name)) && !photo.faces.some((face) => face.name === name)),
  );
  misses.sort((a, b) => a.distance / a.threshold - b.distance / b.threshold);
  section.hidden = !misses.length || isImported();
  setText(section.firstElementChild, `${counted(misses.length, "near miss", "near misses")} to confirm`);
  const byName = Map.groupBy(section.open ? misses : [], ({ name }) => name);
  syncChildren(groups, [...byName.keys()].sort(inOrder).map((key) => ({ key })), makeGroup, (group, { key }) => fillGroup(group, key, byName.get(key)));
}

function makeGroup({ key: name }) {
  const header = make("header", { className: "row" }, make("img", { alt: "" }), make("h3", {}, "Which of these are ", make("bdi", {}, name), "?"));
  const buttons = [make("button", {}, "Tick all"), make("button", { className: "primary" })];
  return make("li", {}, header, make("ul", { className: "tiles" }), make("footer", { className: "row" }, ...buttons));
}

function fillGroup(group, name, misses) {
  const [all, confirm] = group.lastChild.children;
  showPhoto(group.querySelector("img"), name, misses[0].candidates[0].example);
  syncChildren(group.children[1], misses, makeTile, () => {});
  const boxes = [...group.querySelectorAll("input")];
  const ticked = misses.filter((_, index) => boxes[index].checked);
  const tickAll = (checked) => redraw(boxes.forEach((box) => (box.checked = checked)));
  confirm.ariaDisabled = !ticked.length;
  setText(confirm, ticked.length ? `Learn ${counted(ticked.length, "face")} as ${name}` : "Learn the ticked faces");
  all.onclick = () => tickAll(true);
  confirm.onclick = () => {
    if (!ticked.length) return;
    learn(ticked.map(({ file, face }) => ({ file, face, name })), { move: true });
    tickAll(false);
  };
}

function makeTile({ file, box, onPick }) {
  const canvas = make("canvas", { width: 192, height: 192 });
  painting = painting.then(() => canvas.isConnected && paint(canvas, file, box)).catch(() => {}); // the photo's tile tells why
  const tick = make("input", { type: "checkbox", ariaLabel: `The face in ${pathOf(file)}` });
  const open = make("button", { className: "plain", title: pathOf(file), onclick: onPick }, file.name);
  return make("li", { className: "tile" }, make("label", {}, canvas, tick), open);
}

async function paint(canvas, file, box) {
  const { picture, size } = await call("POST", "preview", {}, file);
  const image = make("img", { src: picture });
  await image.decode();
  drawPortrait(canvas, image, box, size);
}

section.ontoggle = groups.onchange = () => redraw();
