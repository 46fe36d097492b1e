// The people in front of the camera. What is offered and learned of each rests on many frames, not on the last.

import { model, photosOf } from "./api.js";
import { learn } from "./learn.js";
import { fileOfFrame } from "./live.js";

const LINGER_MS = 1500; // a card outlasts its face for as long as the tracker waits for it
const FRAMES_TO_OFFER = 5;
const SHARE_TO_OFFER = 0.6; // of the frames, in which a person must be the nearest
const SPELL_MS = 500; // the clearest frame of each such spell is kept
const SPELLS_KEPT = 8;
const FRAMES_TO_LEARN = 3;

class Visit {
  offer = null; // the name on the card's button
  #votes = new Map();
  #frames = 0;
  #revision = null;
  #clearest = []; // a record for each of the last spells
  #taught = { name: null, photos: [] };

  see(face, now) {
    Object.assign(this, { face, seen: now });
    if (this.#revision !== model.revision) [this.#votes, this.#frames, this.#revision] = [new Map(), 0, model.revision];
    const nearest = face.candidates[0]?.name;
    this.#votes.set(nearest, (this.#votes.get(nearest) ?? 0) + 1);
    const isSteady = ++this.#frames >= FRAMES_TO_OFFER && this.#votes.get(nearest) >= SHARE_TO_OFFER * this.#frames;
    this.offer = face.name ?? (isSteady ? nearest : this.offer);

    const [spell, last] = [Math.floor(now / SPELL_MS), this.#clearest.at(-1)];
    if (last?.spell !== spell) this.#clearest = [...this.#clearest, { ...face, spell }].slice(-SPELLS_KEPT);
    else if (face.score > last.score) Object.assign(last, face);
  }

  /** Take the frames now, and give the function that learns them under a name. */
  capture() {
    const best = this.#clearest.toSorted((a, b) => b.score - a.score).slice(0, FRAMES_TO_LEARN);
    const fresh = best.map(({ frame, box }) => ({ file: fileOfFrame(frame), box }));
    return (name) => {
      const { name: earlier, photos: taught } = this.#taught;
      const isCorrection = earlier !== null && earlier !== name;
      this.#taught = { name, photos: isCorrection ? taught : [...taught, ...fresh] };
      learn((isCorrection ? taught : fresh).map((photo) => ({ ...photo, name })), { move: true, subject: `${this.face.key} ${name}` });
    };
  }
}

/** Each visit keeps its card, and the cards keep the order in which the visits began. */
export class Visits {
  #visits = new Map();
  #shown = new Map(); // the name that each card offers

  /** The records to show, given a frame's faces. The cards with the `held` keys stay, with their offers. */
  see(faces, now, held) {
    for (const face of faces) {
      if (!this.#visits.has(face.key)) this.#visits.set(face.key, new Visit());
      this.#visits.get(face.key).see(face, now);
    }
    for (const [key, { seen }] of this.#visits) if (now - seen > LINGER_MS && !held.includes(key)) this.#visits.delete(key);
    const records = [...this.#visits].map(([key, visit]) => {
      const offer = held.includes(key) ? this.#shown.get(key) : visit.offer;
      return { ...visit.face, away: visit.seen < now, offer: photosOf(offer) ? offer : null, capture: () => visit.capture() };
    });
    this.#shown = new Map(records.map(({ key, offer }) => [key, offer]));
    return records;
  }
}
