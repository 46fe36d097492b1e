// Finding a name from a part of it, whatever its capitals and accents, and showing photos' labels.

const spaced = (text) => text.normalize("NFC").replaceAll("_", " ").trim();
const folded = (text) => spaced(text).normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function matching(people, text) {
  const wanted = folded(text);
  return people.filter(({ name }) => folded(name).includes(wanted));
}

/** A whole name comes first, then one with the same accents, then the shortest: "José" is not Jose, nor "s2" s27. */
export function bestMatch(people, text) {
  const typed = spaced(text);
  const misses = (name) => [
    folded(name) !== folded(text),
    !spaced(name).toLowerCase().includes(typed.toLowerCase()),
    spaced(name) !== typed,
  ].reduce((rank, isMiss) => 2 * rank + isMiss, 0);
  return typed ? matching(people, text).sort((a, b) => misses(a.name) - misses(b.name) || a.name.length - b.name.length)[0] : undefined;
}

export const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

/** Where a user's file lies, from the folder that was dropped or chosen. */
export const pathOf = (file) => file.path ?? file.name;

/** A photo's label, such as "ada/3.jpg", without its folder. */
export const fileOf = (example) => example.split("/").at(-1);
