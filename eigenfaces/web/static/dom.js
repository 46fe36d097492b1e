// Building the page. Text goes in only as text nodes, so a name can never become markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fill a note, which is invisible while empty. The tone is "good", "bad", "busy", "lasting" or none. */
export function say(note, text = "", tone = "") {
  const isNews = note.textContent !== text;
  note.className = `note ${tone}`;
  setText(note, text);
  if (isNews && tone === "bad") note.scrollIntoView({ block: "nearest" });
}

/** Take back what was said of past successes and failures. Work under way, and what still holds, stay. */
export function clearNotes(within) {
  within.querySelectorAll('.note[role="status"]:not(.busy, .lasting)').forEach((note) => say(note));
}

/**
 * Unchanged text is left alone: that spares a layout, and a screen reader a repeat.
 * A line may break after "/", and at "_" before a letter, so that Ada_King and a path need not break within a word.
 */
export function setText(element, text) {
  if (element.textContent === text) return;
  element.replaceChildren(...text.split(/(?<=\/)|(?<=_)(?=\p{L})/u).flatMap((part, index) => (index ? [make("wbr"), part] : part || [])));
}

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Focus `element` if the control that had the focus has gone. A user who has moved on is left alone. */
export function rescueFocus(element) {
  if (document.activeElement === document.body) element.focus({ preventScroll: true });
}

export function counted(count, singular, plural = `${singular}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}

export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

const keys = new WeakMap();

/** Give `parent` one child for each item. A child stays with its item's `key`, and so keeps its focus. */
export function syncChildren(parent, items, create, update) {
  const keyOf = (item, index) => item.key ?? index;
  const wanted = new Set(items.map(keyOf));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (wanted.has(keys.get(child))) kept.set(keys.get(child), child);
    else child.remove();
  }
  items.forEach((item, index) => {
    const child = kept.get(keyOf(item, index)) ?? create(item);
    keys.set(child, keyOf(item, index));
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    update(child, item, index);
  });
}
