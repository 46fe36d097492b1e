// What may be wrong with the gallery's names, each with the buttons that settle it.

import { model, onModelChange, showPhoto } from "./api.js";
import { byId, make, rescueFocus, syncChildren } from "./dom.js";
import { confirmPerson, confirmPhoto, movePhoto, removePhoto, rename } from "./mend.js";
import { fileOf } from "./names.js";
import { openPerson } from "./person.js";

const MOST_LINES = 8;
const bdi = (text) => make("bdi", {}, text);

function makeButton(act, ...label) {
  return make("button", { onclick: () => act().then(() => rescueFocus(byId("roster-title"))) }, ...label);
}

function makeLine(words, ...buttons) {
  return make("li", {}, make("p", {}, ...words), make("div", { className: "row" }, ...buttons));
}

function makeNamesakes([first, second]) {
  return makeLine(
    [bdi(first), " and ", bdi(second), " look like one person."],
    makeButton(() => rename(second, first), "Merge as ", bdi(first)),
    makeButton(() => rename(first, second), "Merge as ", bdi(second)),
    makeButton(() => confirmPerson(first), "They are two people"),
  );
}

function makeMixed(name) {
  return makeLine(
    ["The photos of ", bdi(name), " seem to show two people."],
    make("button", { onclick: () => openPerson({ name }) }, "Sort them out"),
    makeButton(() => confirmPerson(name), "They are one person"),
  );
}

function makeSuspect({ name, example, looks_like, same_photo }) {
  const doubt = looks_like === null
    ? [" is unlike their other photos"]
    : [same_photo ? " is also filed under " : " looks more like ", bdi(looks_like)];
  const line = makeLine(
    [bdi(fileOf(example)), " of ", bdi(name), ...doubt, "."],
    makeButton(() => confirmPhoto(name, example), "It is right"),
    ...(looks_like === null || same_photo ? [] : [makeButton(() => movePhoto(name, example, looks_like), "Move to ", bdi(looks_like))]),
    makeButton(() => movePhoto(name, example), "Move…"),
    makeButton(() => removePhoto(name, example), "Remove photo"),
  );
  line.prepend(make("img", { alt: "" }));
  return line;
}

onModelChange(() => {
  const doubts = [
    ...(model.has_crops ? model.namesakes : []).map((pair) => ({ key: JSON.stringify(pair), create: () => makeNamesakes(pair) })),
    ...model.mixed.map((name) => ({ key: JSON.stringify(name), create: () => makeMixed(name) })),
    ...model.suspects.map((suspect) => ({ key: JSON.stringify(suspect), create: () => makeSuspect(suspect), suspect })),
  ];
  const rest = doubts.splice(MOST_LINES).length;
  if (rest) doubts.push({ key: rest, create: () => make("li", {}, `And ${rest} more, which follow when these are settled.`) });
  syncChildren(byId("suspects"), doubts, ({ create }) => create(), (line, { suspect }) => {
    if (suspect) showPhoto(line.firstChild, suspect.name, suspect.example);
  });
});
