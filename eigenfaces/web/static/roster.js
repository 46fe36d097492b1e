// The list of those who are enrolled, and their removal.

import { call, model, onModelChange, photoUrl, refresh } from "./api.js";
import { byId, counted, make, say } from "./dom.js";

const MOST_PEOPLE = 120;
const MOST_PHOTOS = 5;
const MOST_SUSPECTS = 8;
const [find, note, dialog] = ["find", "roster-note", "confirm"].map(byId);
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let people = [];

function draw() {
  const wanted = folded(find.value.trim());
  const found = people.filter((person) => folded(person.name).includes(wanted));
  byId("roster").replaceChildren(...found.slice(0, MOST_PEOPLE).map(makeCard));
  byId("roster-rest").textContent = remarkOn(found.length);
}

function remarkOn(found) {
  if (!people.length) return "Give a name and a few photos, and the first person appears here.";
  if (found > MOST_PEOPLE) return `And ${counted(found - MOST_PEOPLE, "other")}. Type part of a name to find them.`;
  return found ? "" : "Nobody has such a name.";
}

function makeCard(person) {
  const { name, examples } = person;
  const photos = examples.slice(0, model.has_crops ? MOST_PHOTOS : 0).map((example) =>
    make("img", { loading: "lazy", src: photoUrl(name, example), alt: "", title: example }),
  );
  const words = make("div", {}, make("h3", {}, name), make("p", { className: "quiet" }, counted(examples.length, "photo")));
  const button = make("button", { className: "plain", ariaLabel: `Remove ${name}`, hidden: !model.has_crops }, "Remove");
  button.onclick = () => confirmRemoval(person);
  return make("li", { className: "card" }, make("div", { className: "strip" }, ...photos), make("div", { className: "row" }, words, button));
}

function confirmRemoval({ name, examples }) {
  byId("confirm-name").textContent = name;
  byId("confirm-text").textContent =
    `The model will forget ${counted(examples.length, "photo")}. This cannot be undone. Your own files are not touched.`;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "remove" && remove(name);
  dialog.showModal();
}

async function remove(name) {
  say(note, `Removing ${name}…`);
  try {
    await call("DELETE", `people?${new URLSearchParams({ name })}`);
    byId("roster-title").focus(); // the button that had the focus is about to go
    await refresh();
    say(note, `Removed ${name}.`, "good");
  } catch (error) {
    say(note, `Not removed: ${error.message}`, "bad");
  }
}

function drawSuspects() {
  const lines = model.suspects.slice(0, MOST_SUSPECTS).map(({ name, example, looks_like, same_photo }) =>
    make(
      "li", {},
      make("img", { loading: "lazy", src: photoUrl(name, example), alt: "", title: example }),
      "This photo of ", make("bdi", {}, name), same_photo ? " is also filed under " : " looks more like ", make("bdi", {}, looks_like), ".",
    ),
  );
  const rest = model.suspects.length - lines.length;
  if (rest) lines.push(make("li", {}, `And ${rest} more, which the command eigenfaces info lists.`));
  byId("suspects").replaceChildren(...lines);
}

find.oninput = draw;
onModelChange(async () => {
  say(note);
  people = (await call("GET", "people")).sort((a, b) => byName(a.name, b.name));
  byId("roster-title").textContent = people.length ? counted(people.length, "person", "people") : "Nobody is enrolled yet";
  find.hidden = !people.length;
  drawSuspects();
  draw();
});
