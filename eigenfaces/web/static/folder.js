// A folder of several people: shows who was understood, by the rules of `eigenfaces add`, and then enrols them.

import { call, photosOf } from "./api.js";
import { byId, counted, make, say, setText } from "./dom.js";
import { understand } from "./files.js";
import { learn } from "./learn.js";
import { inOrder, pathOf } from "./names.js";

const MOST_PICTURED = 40; // people
const PICTURES_EACH = 3;
const PICTURE_SIDE = 128;
const [dialog, rule, list, note, save] = ["folder", "names-from", "folder-people", "folder-note", "folder-save"].map(byId);
let people = []; // each has its `files`, and the `input` that holds its name
let leftOut = [];

/** `onOnePerson` takes over, with a name or "", where the folder proves to be one person's. */
export async function offerFolder(files, onOnePerson) {
  const layout = await understand(files, { names_from: "auto" });
  const names = new Set(layout.files.filter((each) => !each.skipped).map(({ name }) => name));
  if (!layout.unclear && names.size <= 1) return onOnePerson([...names][0] ?? "");
  rule.value = "auto";
  rule.onchange = async () => {
    const chosen = rule.value;
    draw({ files: [] });
    const answer = await understand(files, { names_from: chosen }).catch((error) => ({ files: [], unclear: error.message }));
    if (rule.value === chosen) draw(answer);
  };
  byId("folder-one").onclick = () => {
    dialog.close();
    onOnePerson("");
  };
  dialog.showModal();
  draw(layout);
}

function draw({ files, unclear }) {
  const named = Map.groupBy(files.filter(({ name }) => name), ({ name }) => name);
  people = [...named.keys()].sort(inOrder).map((name) => ({
    files: named.get(name).map(({ file }) => file),
    input: make("input", { value: name, autocomplete: "off", spellcheck: false, ariaLabel: `Name for ${name}` }),
    facts: make("p", { className: "quiet" }),
    pictures: make("div", { className: "strip" }),
  }));
  leftOut = files
    .filter(({ name, skipped }) => skipped || (!name && !unclear))
    .map(({ file, skipped }) => `Skipped ${pathOf(file)}: ${skipped ?? "no person is named"}`);
  list.replaceChildren(...people.map(({ pictures, input, facts }) => make("li", {}, pictures, make("div", {}, input, facts))));
  byId("folder-skipped").replaceChildren(...leftOut.map((line) => make("li", {}, line)));
  say(note, unclear ? `It is not clear who is who: ${unclear}. Choose where the names come from.` : "", "warn lasting");
  count();
  picture(people);
}

const nameOf = ({ input }) => input.value.trim();

function count() {
  for (const person of people) {
    const { files, facts } = person;
    const fate = !nameOf(person) ? "left out" : photosOf(nameOf(person)) ? "enrolled already" : "new";
    setText(facts, `${counted(files.length, "photo")} · ${fate} · ${pathOf(files[0])}`);
  }
  const wanted = people.filter(nameOf);
  const photos = counted(wanted.reduce((sum, { files }) => sum + files.length, 0), "photo");
  save.disabled = !wanted.length;
  setText(save, wanted.length ? `Enrol ${counted(new Set(wanted.map(nameOf)).size, "person", "people")} with ${photos}` : "Enrol");
}

async function picture(drawn) {
  for (const { files, pictures } of drawn.slice(0, MOST_PICTURED)) {
    for (const file of files.slice(0, PICTURES_EACH)) {
      if (drawn !== people || !dialog.open) return;
      const preview = await call("POST", "preview", { side: PICTURE_SIDE }, file).catch(() => null); // learning tells why
      if (preview) pictures.append(make("img", { src: preview.picture, alt: "" }));
    }
  }
}

list.oninput = count;
save.onclick = () => {
  dialog.close();
  learn(people.filter(nameOf).flatMap((person) => person.files.map((file) => ({ file, name: nameOf(person) }))), { remarks: leftOut });
};
