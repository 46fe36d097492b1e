// Changes to the model wait their turn, and each is reported, with its undo, in one panel that stays in sight.

import { call, refresh } from "./api.js";
import { byId, make, setText, syncChildren } from "./dom.js";

const PAGE = `${crypto.randomUUID()}/`; // begins the key of each change that this page makes
const [panel, list, more, hide] = ["changes", "change-list", "all-changes", "hide-changes"].map(byId);
const changes = []; // the latest first
let queue = Promise.resolve();
let keys = 0;
let showingAll = false;

const isPending = ({ tone }) => tone === "busy";

/**
 * Queue a change. `work` gives the sentence for its success. It makes its requests with `send`, which is
 * `call` with an undo, and may add lines with `remark`. Resolves to true if the change was made.
 * One with the `subject` of another that is still pending is a second press, and is not made.
 */
export function change({ doing, refusal, subject = doing }, work) {
  if (changes.some((each) => isPending(each) && each.subject === subject)) return Promise.resolve(false);
  const entry = { key: ++keys, subject, remarks: [] };
  if (!changes.some(isPending)) changes.forEach((each) => (each.isNews &&= each.tone === "bad"));
  changes.unshift(entry);
  return run(entry, doing, refusal, (send) => work(send, (...lines) => entry.remarks.push(...lines)));
}

function run(entry, doing, refusal, work) {
  const report = (text, tone) => draw(Object.assign(entry, { text, tone, isNews: true }));
  const undo = `${PAGE}${++keys}`;
  async function send(method, path, parameters, body) {
    const answer = await call(method, path, { ...parameters, undo }, body);
    if (answer.undoable) entry.undo = undo;
    await refresh();
    return answer;
  }
  report(`Waiting: ${doing}…`, "busy");
  return (queue = queue.then(async () => {
    report(`${doing}…`, "busy");
    try {
      entry.done = await work(send);
      report(entry.done, entry.undo ? "good" : "");
      return true;
    } catch (error) {
      await refresh();
      report(`${refusal}: ${error.message}`, "bad");
      return false;
    }
  }));
}

/** An undo is a change too, so the same button redoes. */
function undo(entry) {
  if (isPending(entry)) return;
  entry.original ??= entry.done ?? entry.text;
  const verb = entry.isUndone ? "redo" : "undo";
  run(entry, entry.isUndone ? "Redoing" : "Undoing", `Could not ${verb} “${entry.original}”`, async (send) => {
    await send("POST", "undo", { key: entry.undo });
    entry.isUndone = !entry.isUndone;
    return entry.isUndone ? `Undone: ${entry.original}` : entry.original;
  });
}

function draw() {
  const shown = changes.filter((each) => showingAll || each.isNews);
  syncChildren(list, shown, makeLine, (line, entry) => {
    const [text, button, remarks] = line.children;
    text.className = entry.tone;
    setText(text, entry.text);
    Object.assign(button, { hidden: !entry.undo, ariaDisabled: isPending(entry) });
    setText(button, entry.isUndone ? "Redo" : "Undo");
    syncChildren(remarks, entry.isUndone ? [] : entry.remarks, () => make("li"), setText);
  });
  panel.hidden = !changes.length;
  more.hidden = shown.length === changes.length;
  hide.hidden = !shown.length;
  setText(more, `All changes (${changes.length})`);
}

function makeLine(entry) {
  return make("li", {}, make("p"), make("button", { onclick: () => undo(entry) }), make("ul", { className: "warn" }));
}

more.onclick = () => {
  showingAll = true;
  draw();
  hide.focus();
};

hide.onclick = () => {
  showingAll = false;
  changes.forEach((each) => (each.isNews = false));
  draw();
  more.focus();
};

// All that lies outside a modal dialog is inert, so the panel goes into one that stays open for long.
new MutationObserver(() => {
  const home = document.querySelector("dialog.wide[open]") ?? document.body;
  if (panel.parentNode !== home) home.append(panel);
}).observe(document.body, { subtree: true, attributeFilter: ["open"] });

// The page leaves this much room, so that nothing stays hidden under the panel.
new ResizeObserver(() => document.documentElement.style.setProperty("--changes", `${panel.offsetHeight}px`)).observe(panel);

addEventListener("beforeunload", (event) => changes.some(isPending) && event.preventDefault());
addEventListener("pagehide", () => {
  if (!changes.splice(0).length) return;
  call("DELETE", "undo", { prefix: PAGE }, undefined, { keepalive: true }).catch(() => {});
  draw();
});
