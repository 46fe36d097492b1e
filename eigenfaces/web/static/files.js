// Files that are chosen, dropped or pasted. Whether one is a photo, and whose, is for the server to say.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { inOrder, pathOf } from "./names.js";

const HEAD_BYTES = 1024; // which tell a file's format, and whether eigenfaces drew it
const HEADS_AT_ONCE = 200;
const UNREADABLE = "the browser may not read it, or it has been moved";
let readings = 0;

/** Make `button` open the file dialog of `input`. */
export function onChoose(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = async () => {
    const files = [...input.files].map((file) => Object.assign(file, { path: file.webkitRelativePath || file.name }));
    input.value = ""; // so that the same file can be chosen again
    take(input.multiple ? await whileReading(sifted(files)) : files);
  };
}

/** Take files from anywhere on the page. One from a folder has its `path`, from that folder's name on. */
export function onDropOrPaste(take, onError) {
  const highlight = (on) => document.body.classList.toggle("dropping", on);
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(false);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const found = items.map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : item.getAsFile();
    });
    whileReading(Promise.all(found).then((files) => sifted(files.flat()))).then(take, onError);
  });
  addEventListener("paste", (event) => {
    if (event.clipboardData.files.length) take([...event.clipboardData.files]);
  });
}

/** A folder of thousands takes seconds. */
function whileReading(reading) {
  byId("reading").hidden = !++readings;
  return reading.finally(() => (byId("reading").hidden = !--readings));
}

/** The server's word on these files, less those that systems leave about: see /api/files. */
export async function understand(files, parameters = {}) {
  for (let start = 0; start < files.length; start += HEADS_AT_ONCE) {
    await Promise.all(files.slice(start, start + HEADS_AT_ONCE).map(async (file) => (file.head ??= await headOf(file))));
  }
  const answer = await call("POST", "files", parameters, JSON.stringify(files.map((file) => ({ path: pathOf(file), head: file.head ?? "" }))));
  const withFile = ({ index, name, skipped }) => ({ file: files[index], name, skipped: files[index].head === null ? UNREADABLE : skipped });
  return { ...answer, files: answer.files.map(withFile) };
}

/** In order of their paths. One that is no photo has the reason as `skipped`. */
async function sifted(files) {
  try {
    if (files.some(isInFolder)) files.sort((a, b) => inOrder(pathOf(a), pathOf(b)));
    return (await understand(files)).files.map(({ file, skipped }) => Object.assign(file, { skipped }));
  } catch {
    return files; // each is refused in its turn, with the cause
  }
}

export const isInFolder = (file) => pathOf(file).includes("/");

async function headOf(file) {
  const bytes = await file.slice(0, HEAD_BYTES).arrayBuffer().catch(() => null);
  return bytes && btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

async function filesIn(folder) {
  const reader = folder.createReader();
  let files = [];
  for (;;) {
    const entries = await new Promise((...outcomes) => reader.readEntries(...outcomes));
    if (!entries.length) return files;
    for (const entry of entries) {
      if (entry.isDirectory) {
        files = files.concat(await filesIn(entry));
      } else {
        const file = await new Promise((...outcomes) => entry.file(...outcomes));
        files.push(Object.assign(file, { path: entry.fullPath.slice(1) }));
      }
    }
  }
}
