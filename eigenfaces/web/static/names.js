// Finding a name from a part of it, whatever its capitals and accents, and showing photos' labels.

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").trim().toLowerCase();

export function matching(people, text) {
  const wanted = folded(text);
  return people.filter(({ name }) => folded(name).includes(wanted));
}

/** The shortest name that holds `text`, so that "s2" finds s2 and not s27. */
export function bestMatch(people, text) {
  return text.trim() ? matching(people, text).sort((a, b) => a.name.length - b.name.length)[0] : undefined;
}

export const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

/** A photo's label, such as "ada/3.jpg", without its folder. */
export const fileOf = (example) => example.split("/").at(-1);
