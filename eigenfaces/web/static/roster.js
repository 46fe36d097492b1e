// The list of those who are enrolled, and of the photos that look mislabelled.

import { call, model, onModelChange, showPhoto } from "./api.js";
import { byId, counted, make, setText, syncChildren } from "./dom.js";
import { movePhoto, removePerson, removePhoto } from "./mend.js";
import { fileOf, inOrder, matching } from "./names.js";
import { openPerson, updatePerson } from "./person.js";

const MOST_PEOPLE = 120;
const MOST_PHOTOS = 5;
const MOST_SUSPECTS = 8;
const [find, note, title] = ["find", "roster-note", "roster-title"].map(byId);
let people = null;
let newcomer; // the name that was enrolled last, which is listed however long the list is

function draw() {
  const found = matching(people, find.value);
  const listed = found.filter(({ name }, index) => index < MOST_PEOPLE || name === newcomer);
  syncChildren(byId("roster"), listed, makeCard, fillCard);
  setText(byId("roster-rest"), remarkOn(found.length, listed.length));
}

function remarkOn(found, listed) {
  if (!people.length) return "Give a name and a few photos, and the first person appears here.";
  if (found > listed) return `And ${counted(found - listed, "other")}. Type part of a name to find them.`;
  return found ? "" : "Nobody has such a name.";
}

function makeCard({ name }) {
  const words = make("div", {}, make("h3", {}, name), make("p", { className: "quiet" }));
  const open = make("button", { className: "plain open", ariaLabel: `Open ${name}` }, "Open");
  const remove = make("button", { className: "plain", ariaLabel: `Remove ${name}` }, "Remove");
  return make("li", { className: "card" }, make("div", { className: "strip" }), make("div", { className: "row" }, words, open, remove));
}

function fillCard(card, person) {
  const { name, examples } = person;
  const first = examples.slice(0, model.has_crops ? MOST_PHOTOS : 0);
  syncChildren(card.firstChild, first, makePhoto, (image, example) => showPhoto(image, name, example));
  setText(card.querySelector("p"), counted(examples.length, "photo"));
  const [open, remove] = card.querySelectorAll("button");
  open.hidden = remove.hidden = !model.has_crops;
  open.onclick = () => openPerson(person);
  remove.onclick = async () => (await removePerson(person, note)) && title.focus(); // the button has gone
}

const makePhoto = () => make("img", { loading: "lazy", alt: "" });

function drawSuspects() {
  const lines = model.suspects.slice(0, MOST_SUSPECTS).map(makeSuspect);
  const rest = model.suspects.length - lines.length;
  if (rest) lines.push(make("li", {}, `And ${rest} more, which follow when these are settled.`));
  byId("suspects").replaceChildren(...lines);
}

function makeSuspect({ name, example, looks_like, same_photo }) {
  const bdi = (text) => make("bdi", {}, text);
  const doubt = looks_like === null
    ? [" is unlike their other photos"]
    : [same_photo ? " is also filed under " : " looks more like ", bdi(looks_like)];
  const photo = makePhoto();
  showPhoto(photo, name, example);
  const move = make("button", { hidden: looks_like === null || same_photo }, "Move to ", bdi(looks_like));
  move.onclick = async () => (await movePhoto(name, example, looks_like, note)) && title.focus();
  const remove = make("button", { ariaLabel: `Remove ${fileOf(example)} from ${name}` }, "Remove photo");
  remove.onclick = async () => (await removePhoto(name, example, note)) && title.focus();
  return make("li", {}, photo, make("p", {}, bdi(fileOf(example)), " of ", bdi(name), ...doubt, "."), move, remove);
}

find.oninput = draw;
onModelChange(async () => {
  const latest = (await call("GET", "people")).map((person) => ({ ...person, key: person.name }));
  const known = new Set((people ?? latest).map(({ name }) => name));
  const arrival = latest.find(({ name }) => !known.has(name));
  if (arrival) [newcomer, find.value] = [arrival.name, ""];
  people = latest.sort((a, b) => inOrder(a.name, b.name));
  setText(title, people.length ? counted(people.length, "person", "people") : "Nobody is enrolled yet");
  find.hidden = !people.length;
  drawSuspects();
  draw();
  updatePerson(people);
});
