// Files that are chosen, dropped or pasted. Whether one is a photo is for the server to say.

const SYSTEM_FILE = /^(\..*|(eh)?thumbs\.db|desktop\.ini|icon\r|__macosx|@eadir)$/i;
const isWanted = (file) => !SYSTEM_FILE.test(file.name);

/** Make `button` open the file dialog of `input`. */
export function onChoose(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    take([...input.files].filter(isWanted));
    input.value = ""; // so that the same file can be chosen again
  };
}

/** Take files from anywhere on the page. One from a dropped folder has that path as `folder`. */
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
    Promise.all(found).then((files) => take(files.flat().filter(isWanted)), onError);
  });
  addEventListener("paste", (event) => {
    if (event.clipboardData.files.length) take([...event.clipboardData.files]);
  });
}

async function filesIn(folder) {
  const reader = folder.createReader();
  const files = [];
  for (;;) {
    const entries = await new Promise((...outcomes) => reader.readEntries(...outcomes));
    if (!entries.length) return files.sort((a, b) => `${a.folder}/${a.name}`.localeCompare(`${b.folder}/${b.name}`));
    for (const entry of entries.filter(isWanted)) {
      if (entry.isDirectory) {
        files.push(...(await filesIn(entry)));
      } else {
        const file = await new Promise((...outcomes) => entry.file(...outcomes));
        files.push(Object.assign(file, { folder: folder.fullPath }));
      }
    }
  }
}
