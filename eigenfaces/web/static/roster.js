// The list of those who are enrolled.

import { call, model, onModelChange, showPhoto } from "./api.js";
import { byId, counted, make, rescueFocus, setText, syncChildren } from "./dom.js";
import { hasFewPhotos } from "./learn.js";
import { removePerson } from "./mend.js";
import { inOrder, matching } from "./names.js";
import { openPerson, updatePerson } from "./person.js";

const MOST_PEOPLE = 120;
const MOST_PHOTOS = 5;
const [find, title] = ["find", "roster-title"].map(byId);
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
  const [heading, facts] = [make("h3"), make("p", { className: "quiet" })];
  const advice = make("p", { className: "advice" }, "More photos will help.");
  setText(heading, name);
  const open = make("button", { className: "plain open", ariaLabel: `Open ${name}` }, "Open");
  const remove = make("button", { className: "plain", ariaLabel: `Remove ${name}` }, "Remove");
  return make("li", { className: "card" }, make("div", { className: "strip" }), heading, make("div", { className: "row" }, facts, open, remove), advice);
}

function fillCard(card, person) {
  const { name, examples } = person;
  const first = examples.slice(0, model.has_crops ? MOST_PHOTOS : 0);
  syncChildren(card.firstChild, first, makePhoto, (image, example) => showPhoto(image, name, example));
  setText(card.querySelector("p"), counted(examples.length, "photo"));
  card.lastChild.hidden = !hasFewPhotos(name);
  const [open, remove] = card.querySelectorAll("button");
  open.hidden = remove.hidden = !model.has_crops;
  open.onclick = () => openPerson(person);
  remove.onclick = () => removePerson(person).then(() => rescueFocus(title));
}

const makePhoto = () => make("img", { loading: "lazy", alt: "" });

find.oninput = draw;
onModelChange(async () => {
  const latest = (await call("GET", "people")).map((person) => ({ ...person, key: person.name }));
  const known = new Set((people ?? latest).map(({ name }) => name));
  const arrival = latest.find(({ name }) => !known.has(name));
  if (arrival) [newcomer, find.value] = [arrival.name, ""];
  people = latest.sort((a, b) => inOrder(a.name, b.name));
  setText(title, people.length ? counted(people.length, "person", "people") : "Nobody is enrolled yet");
  find.hidden = !people.length;
  draw();
  updatePerson(people);
});
