// The episode's files as the page knows them. A file is fetched when it is opened or changes, and
// then has three texts: the task's `original`, the episode's `saved`, and the editor's `text`. Each
// is null where there is no such file. A `text` that differs from `saved` is a draft.

const FETCHED_UNASKED = 200; // A command can change thousands of files; the rest wait to be opened.
const ABSENT = { text: null, original: null, version: null };

function stateOf({ original, text }) {
  if (text === original) return "";
  if (text === null) return "removed";
  return original === null ? "added" : "edited";
}

// The server tidies the line ends of a text that it is sent, which is no change of a command's.
const tidied = (text) => text?.replaceAll("\r", "").trim();
const differ = (one, other) => tidied(one) !== tidied(other);

export class Files {
  #fetch;
  #listed = new Set();
  #support = new Set();
  #changed = new Map(); // by path, the server's { state, version }
  #known;

  // `kept` holds [path, { text }] for drafts from an earlier visit, or what `toJSON` gave.
  constructor(fetchFile, kept) {
    this.#fetch = fetchFile;
    this.#known = new Map(kept);
  }

  toJSON() {
    const matters = ([, file]) => file.text !== file.saved || file.text !== file.original;
    const brief = ([path, { text, saved, conflict }]) => [path, { text, saved, conflict }];
    return [...this.#known].filter(matters).map(brief);
  }

  // Everything that differs from the task, as drafts for an episode that has seen none of it.
  work() {
    const changed = [...this.#known].filter(([, file]) => stateOf(file));
    return changed.map(([path, { text }]) => [path, { text }]);
  }

  drafts() {
    const unsaved = [...this.#known].filter(([, file]) => file.text !== file.saved);
    return unsaved.map(([path, file]) => [path, file.text]);
  }

  get = (path) => this.#known.get(path);
  isSupport = (path) => this.#support.has(path);
  isProtected = (path) => this.#known.get(path)?.is_protected ?? false;

  state(path) {
    const file = this.#known.get(path);
    return file ? stateOf(file) : (this.#changed.get(path)?.state ?? "");
  }

  changes() {
    const paths = new Set([...this.#known.keys(), ...this.#changed.keys()]);
    return [...paths].filter((path) => this.state(path)).sort();
  }

  paths() {
    const paths = new Set([...this.#listed, ...this.#known.keys(), ...this.#changed.keys()]);
    // A file of the task's stays in the list when it is removed, so that it can be brought back.
    return [...paths].filter((path) => this.#known.get(path)?.text !== null || this.state(path)).sort();
  }

  edit(path, text) {
    const file = this.#known.get(path) ?? { ...ABSENT, saved: null };
    this.#known.set(path, Object.assign(file, { text }));
    if (text === file.saved) file.conflict = false;
  }

  // The episode took these texts. What it made of them is fetched at the next `follow`.
  accepted(texts) {
    for (const [path, saved] of Object.entries(texts)) {
      const file = this.#known.get(path) ?? { text: saved };
      this.#known.set(path, Object.assign(file, { saved, version: undefined, conflict: false }));
    }
  }

  async open(path) {
    if (!this.#known.has(path)) this.#take(path, await this.#get(path));
  }

  // Catches up with the server's overview of the episode.
  async follow(overview) {
    this.#listed = new Set([...overview.sources, ...overview.support]);
    this.#support = new Set(overview.support);
    this.#changed = new Map(overview.changed.map((change) => [change.path, change]));
    const unasked = [...this.#changed.keys()].slice(0, FETCHED_UNASKED);
    const behind = (path) => this.#known.get(path)?.version !== (this.#changed.get(path)?.version ?? null);
    const paths = [...new Set([...this.#known.keys(), ...unasked])].filter(behind);
    // All are taken at once, so that no keystroke can land on a text that is about to be redrawn.
    const fetched = await Promise.all(paths.map((path) => this.#get(path)));
    paths.forEach((path, index) => this.#take(path, fetched[index]));
  }

  #get = (path) => (this.#listed.has(path) || this.#changed.has(path) ? this.#fetch(path) : ABSENT);

  #take(path, { text, ...facts }) {
    const file = this.#known.get(path) ?? {};
    if (file.text === file.saved || file.text === text) {
      Object.assign(file, { text, conflict: false });
    } else if (file.saved !== undefined && differ(file.saved, text)) {
      // A command and the visitor both changed it. The draft stays, and the visitor is asked.
      file.conflict = true;
    }
    this.#known.set(path, Object.assign(file, { saved: text }, facts));
  }
}
