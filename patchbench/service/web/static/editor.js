// The code editor, which is Monaco. Each file has its own undo history, cursor and scroll.

const OPTIONS = {
  model: null,
  automaticLayout: true,
  fontSize: 12.5,
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue("--mono"),
  lineNumbersMinChars: 3,
  folding: false,
  occurrencesHighlight: "off", // It throws if the file is switched while it waits.
  minimap: { enabled: false },
  padding: { top: 8 },
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 9, horizontalScrollbarSize: 9, useShadows: false },
  overviewRulerLanes: 0,
  wrappingIndent: "deepIndent",
  stickyScroll: { enabled: false },
  // What is typed is what is written: nothing is closed, wrapped or completed unasked.
  autoClosingBrackets: "never",
  autoClosingQuotes: "never",
  autoSurround: "never",
  quickSuggestions: false,
  suggestOnTriggerCharacters: false,
};

function loadMonaco() {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error("The editor did not load. Reload the page; your code is kept."));
    if (!window.require) return fail();
    window.require.config({ paths: { vs: new URL("monaco", import.meta.url).href } });
    window.require(["vs/editor/editor.main"], () => resolve(window.monaco), fail);
  });
}

// Tab indents, so Escape and then Tab is the way out.
function letTabLeaveAfterEscape(container) {
  let escaped = false;
  const onKey = (event) => {
    if (event.key === "Tab" && escaped) event.stopPropagation();
    if (event.key !== "Shift") escaped = event.key === "Escape";
  };
  container.addEventListener("keydown", onKey, true);
}

// Monaco indents after each newline that comes from the "keyboard". A phone pastes by typing, and
// those lines bring their own indentation. And after a colon Monaco indents only if its colouring
// has caught up with the typing, so that case is handled here.
function indentPredictably(monaco, editor) {
  monaco.editor.registerCommand("type", (_, { text }) => {
    const { lineNumber, column } = editor.getSelection().getStartPosition();
    const before = editor.getModel().getLineContent(lineNumber).slice(0, column - 1);
    const block = text === "\n" && /: *$/.test(before) && !before.includes("#");
    const typed = block ? `\n${editor.getModel().normalizeIndentation(`${before.match(/^\s*/)[0]}\t`)}` : text;
    editor.trigger(typed.length > 1 ? "paste" : "keyboard", "type", { text: typed });
  });
}

function followColourScheme(monaco) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const colors = { "editor.background": "#161a23" };
  monaco.editor.defineTheme("night", { base: "vs-dark", inherit: true, rules: [], colors });
  dark.onchange = () => monaco.editor.setTheme(dark.matches ? "night" : "vs");
  dark.onchange();
}

function wrapOnNarrowScreens(editor) {
  const narrow = matchMedia("(max-width: 760px)");
  narrow.onchange = () => editor.updateOptions({ wordWrap: narrow.matches ? "on" : "off" });
  narrow.onchange();
}

export async function attachEditor(container, onEdit) {
  const monaco = await loadMonaco();
  const editor = monaco.editor.create(container, OPTIONS);
  const marks = editor.createDecorationsCollection();
  const buffers = new Map();
  let shown;
  let replacing = false;
  followColourScheme(monaco);
  wrapOnNarrowScreens(editor);
  indentPredictably(monaco, editor);
  letTabLeaveAfterEscape(container);

  function makeBuffer(taskId, path, text) {
    // Only Python is coloured. Other languages would each start a checker in a worker.
    const model = monaco.editor.createModel(text, /\.pyi?$/.test(path) ? "python" : "plaintext");
    const buffer = { model, text, view: null };
    model.onDidChangeContent(() => {
      if (replacing) return;
      buffer.text = model.getValue(undefined, true);
      onEdit(taskId, path, buffer.text);
    });
    return buffer;
  }

  // As an edit, so that what a command or Restart did can be undone like any other.
  function replace(text) {
    const { model } = shown;
    const view = editor.saveViewState();
    replacing = true;
    model.pushStackElement();
    model.pushEditOperations([], [{ range: model.getFullModelRange(), text: text.replace(/^\uFEFF/, "") }], () => null);
    model.pushStackElement();
    replacing = false;
    shown.text = text;
    editor.restoreViewState(view);
  }

  return {
    show(taskId, path, text, readOnly) {
      const key = `${taskId}\n${path}`;
      if (!buffers.has(key)) buffers.set(key, makeBuffer(taskId, path, text));
      if (shown !== buffers.get(key)) {
        if (shown) shown.view = editor.saveViewState();
        shown = buffers.get(key);
        editor.setModel(shown.model);
        editor.restoreViewState(shown.view);
      }
      if (shown.text !== text) replace(text);
      editor.updateOptions({ readOnly, ariaLabel: `Code of ${path}` });
    },

    markLines(numbers) {
      const options = { linesDecorationsClassName: "changed-line" };
      marks.set(numbers.map((line) => ({ range: new monaco.Range(line, 1, line, 1), options })));
    },

    focus(lineNumber) {
      if (lineNumber) {
        editor.setPosition({ lineNumber, column: 1 });
        editor.revealLineInCenter(lineNumber);
      }
      container.scrollIntoView({ block: "nearest" });
      editor.focus();
    },
  };
}
