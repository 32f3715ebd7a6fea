// The rule file on disk, and the draft that the browser keeps of it.

import { post } from "./api.js";
import { button, byId, download, reporting, tell } from "./dom.js";

export class Saving {
  /** `disk` has the file's text, and a stamp of its bytes that is null if there is no file yet. */
  constructor(path, name, disk) {
    Object.assign(this, { name, disk, key: `treerewrite draft 1 ${path}` });
    this.draft = JSON.parse(localStorage.getItem(this.key));
    if (this.draft?.text === disk.text) this.draft = null;
    this.base = this.draft ? this.draft.base : disk.stamp;
    this.opening = this.draft?.text ?? disk.text;
  }

  watch(editor) {
    this.editor = editor;
    editor.addEventListener("change", () => this.#keep());
    addEventListener("focus", reporting(async () => {
      const base = this.base, disk = await post("file", {});
      if (disk.stamp !== base && base === this.base && !this.busy) this.#outside(disk);
    }));
    this.#keep();
    if (this.base !== this.disk.stamp) this.#outside(this.disk);
  }

  async save() {
    if (this.busy) return;
    this.busy = true;
    try {
      this.#agree(await post("save", { text: this.editor.text, base: this.base }));
    } catch (error) {
      if (!error.disk) throw error;
      this.#conflict(error.disk, "Not saved: ");
    } finally {
      this.busy = false;
    }
  }

  #agree(disk) {
    [this.disk, this.base] = [disk, disk.stamp];
    tell();
    this.#keep();
  }

  #load(disk) {
    this.editor.become(disk.text);
    this.#agree(disk);
  }

  #outside(disk) {
    if (!disk.stamp) this.#agree(disk);
    else if (this.editor.text === this.disk.text) this.#load(disk);
    else this.#conflict(disk, "");
  }

  #conflict(disk, lead) {
    tell(
      `${lead}${this.name} was changed outside the playground. If you load it, Undo brings your draft back.`,
      button("Load the file", () => this.#load(disk)),
      button("Download my draft", () => download(`draft-${this.name}`, new Blob([this.editor.text]))),
    );
  }

  #keep() {
    const { text } = this.editor, same = text === this.disk.text;
    byId("saved").textContent = same && this.disk.stamp ? "Saved" : same ? "New file" : "Unsaved changes";
    try {
      if (same) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, JSON.stringify({ text, base: this.base }));
    } catch {
      tell("The browser has no room to keep this draft. Save it before you reload.");
    }
  }
}
