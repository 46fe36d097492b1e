// The album as a grid, with its progress, and a filter by who is in each photo.

import { clearPhotos, isAnswered, onAlbumChange, photos } from "./album.js";
import { titleOf } from "./answers.js";
import { byId, counted, make, setText, syncChildren } from "./dom.js";
import { inOrder, pathOf } from "./names.js";
import { showNearMisses } from "./near-misses.js";

const REDRAW_MS = 100; // a large album is not drawn again for each answer
const VERDICTS = ["match", "unknown", "no_face", "unreadable"];
const [tiles, filters, together, progress] = ["history", "filters", "together", "album-progress"].map(byId);

/** What a face counts as in the filter. A person may be called "Unknown". */
const kindOf = (face) => ({ key: `${face.verdict}/${face.name ?? ""}`, verdict: face.verdict, name: face.name });
const has = (photo, key) => photo.faces?.some((face) => kindOf(face).key === key);

export class Grid {
  #chosen = new Map(); // the kinds in the filter, by their keys
  #current = null;
  #timer = null;

  /** `onPick` is called with a photo. */
  constructor(onPick) {
    this.onPick = onPick;
    together.onchange = () => this.#refilter();
    byId("clear-album").onclick = () => {
      clearPhotos();
      this.showAll();
      byId("choose").focus();
    };
    onAlbumChange(() => (this.#timer ??= setTimeout(() => this.#draw(), REDRAW_MS)));
  }

  showAll() {
    this.#chosen.clear();
    this.#draw();
  }

  /** Mark the photo that is on the stage. */
  mark(photo) {
    this.#current = photo;
    this.#draw();
  }

  #passing() {
    const keys = [...this.#chosen.keys()];
    return keys.length ? photos.filter((photo) => keys[together.checked ? "every" : "some"]((key) => has(photo, key))) : photos;
  }

  #refilter() {
    const passing = this.#passing();
    if (passing.length && !passing.includes(this.#current)) this.onPick(passing[0]);
    this.#draw();
  }

  #draw() {
    clearTimeout(this.#timer);
    this.#timer = null;
    const [passing, done] = [this.#passing(), photos.filter(isAnswered).length];
    const all = counted(photos.length, "photo");
    setText(byId("album-title"), this.#chosen.size ? `${passing.length.toLocaleString("en")} of ${all}` : all);
    setText(byId("album-done"), done < photos.length ? `${done.toLocaleString("en")} of ${photos.length.toLocaleString("en")} done` : "");
    Object.assign(progress, { max: photos.length, value: done, hidden: done === photos.length });
    together.parentNode.hidden = this.#chosen.size < 2;
    this.#drawFilters();
    syncChildren(tiles, passing.map((photo) => ({ key: photo.id, photo })), makeTile, (tile, { photo }) => this.#fill(tile, photo));
    showNearMisses([...this.#chosen.values()].map(({ name }) => name).filter(Boolean), this.onPick);
  }

  #drawFilters() {
    const kinds = new Map([...this.#chosen].map(([key, kind]) => [key, { ...kind, count: 0 }]));
    for (const { faces = [] } of photos) {
      for (const [key, kind] of new Map(faces.map(kindOf).map((each) => [each.key, each]))) {
        kinds.set(key, { ...kind, count: (kinds.get(key)?.count ?? 0) + 1 });
      }
    }
    const rank = ({ verdict }) => VERDICTS.indexOf(verdict);
    const ordered = [...kinds.values()].sort((a, b) => rank(a) - rank(b) || inOrder(a.name, b.name));
    syncChildren(filters, ordered, makeFilter, ({ children: [box, , count] }, kind) => {
      box.checked = this.#chosen.has(kind.key);
      box.onchange = () => {
        if (!this.#chosen.delete(kind.key)) this.#chosen.set(kind.key, kind);
        this.#refilter();
      };
      setText(count, kind.count.toLocaleString("en"));
    });
  }

  #fill(tile, photo) {
    const { faces, thumbnail, file } = photo;
    tile.ariaCurrent = photo === this.#current ? "true" : null;
    tile.onclick = () => this.onPick(photo);
    if (!faces) return;
    if (thumbnail && !tile.firstChild.src) tile.firstChild.replaceWith(make("img", { src: thumbnail, alt: "" }));
    const caption = captionOf(faces);
    tile.className = `tile ${faces.some(({ name }) => name) ? "match" : faces[0].verdict} ${isAnswered(photo) ? "" : "outdated"}`;
    tile.ariaLabel = `${pathOf(file)}: ${caption}`;
    setText(tile.children[1], caption);
  }
}

/** Everyone who was recognised, and how many were not. */
function captionOf(faces) {
  if (faces.length === 1) return titleOf(faces[0]);
  const strangers = faces.filter(({ name }) => !name).length;
  return [...new Set(faces.map(({ name }) => name)), strangers && `${strangers} unknown`].filter(Boolean).join(",\n");
}

function makeTile({ photo }) {
  const path = make("small");
  setText(path, pathOf(photo.file));
  return make("button", { className: "tile" }, make("div"), make("bdi", {}, "…"), path);
}

function makeFilter(kind) {
  return make("label", { className: `chip ${kind.verdict}` }, make("input", { type: "checkbox" }), make("bdi", {}, titleOf(kind)), make("data"));
}
