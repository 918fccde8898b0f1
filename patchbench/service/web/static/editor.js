// Drives the code editor in its frame (see editor.py).

async function until(condition) {
  const deadline = Date.now() + 120_000;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error("The editor did not load. Reload the page.");
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
}

// Gradio has no option for the indent, and CodeMirror's two spaces would break the Python around
// each new line. So give four to the one setting whose default is two. If a later version cannot
// be reached like this, the editor still works.
function indentByFour(content) {
  const state = (content.cmTile ?? content.cmView)?.view?.state;
  if (!state) return;
  const states = Object.getPrototypeOf(state);
  const read = states.facet;
  states.facet = function (setting) {
    return setting.default === "  " ? "    " : read.call(this, setting);
  };
}

export function attachEditor(frame, onSubmit) {
  const find = (selector) => frame.contentDocument?.querySelector(selector);

  const ready = until(() => find("#put") && find(".cm-content")).then(() => {
    indentByFour(find(".cm-content"));
    const style = frame.contentDocument.createElement("link");
    style.rel = "stylesheet";
    style.href = new URL("editor.css", import.meta.url);
    frame.contentDocument.head.append(style);
    let escaped = false;
    const onKey = (event) => {
      // CodeMirror lets Tab leave only for two seconds after Escape, too few for some hands.
      if (event.key === "Tab" && escaped) event.stopPropagation();
      if (event.key !== "Shift") escaped = event.key === "Escape";
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      onSubmit();
    };
    frame.contentWindow.addEventListener("keydown", onKey, true);
  });

  function put(properties) {
    frame.contentWindow.update = { __type__: "update", ...properties };
    find("#put").click();
  }

  return {
    async show(text, editable) {
      await ready;
      // A new editor for each file, or undo would bring the last file's text into this one.
      put({ visible: false });
      await until(() => !find(".cm-content"));
      put({ visible: true, value: text, interactive: editable });
      await until(() => find(".cm-content"));
    },

    async text() {
      await ready;
      return new Promise((resolve) => {
        frame.contentWindow.deliver = (text) => resolve(text ?? "");
        find("#get").click();
      });
    },
  };
}
