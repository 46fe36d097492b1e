// Building the page. Text goes in only as text nodes, so a name can never become markup.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fill a note, which is invisible while empty. The tone is "good", "bad" or none. */
export function say(note, text = "", tone = "") {
  note.className = `note ${tone}`;
  setText(note, text);
}

/** Unchanged text is left alone: that spares a layout, and a screen reader a repeat. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function counted(count, singular, plural = `${singular}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}

export function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/** Give `parent` one child for each item, keeping those it has: live answers change every frame. */
export function syncChildren(parent, items, create, update) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  items.forEach((item, index) => update(parent.children[index] ?? parent.appendChild(create()), item, index));
}
