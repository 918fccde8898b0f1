// The editor's card and the list of changed files: which file is shown, and what is known of it.

import { changedLines } from "./diff.js";
import { $, ask, html, redraw, write } from "./dom.js";

// The file to start in: a source that the failures name, or else the first with code in it.
export function firstFile({ files, log }) {
  const sources = files.paths().filter((path) => !files.isSupport(path) && files.state(path) !== "removed");
  const python = sources.filter((path) => path.endsWith(".py"));
  const named = python.find((path) => log.verdicts[0].test_output.includes(path));
  return named ?? python.find((path) => !path.endsWith("__init__.py")) ?? sources[0] ?? files.paths()[0];
}

function drawChoice({ files, shown }) {
  const groups = { Changed: [], Sources: [], "Tests and other files": [] };
  const [changed, sources, others] = Object.values(groups);
  for (const path of files.paths()) {
    const state = files.state(path);
    const group = state ? changed : files.isSupport(path) ? others : sources;
    group.push([path, state ? `${path} (${state})` : path]);
  }
  const option = ([value, label]) => html("option", { value }, label);
  redraw($("file"), groups, () =>
    Object.entries(groups)
      .filter(([, members]) => members.length)
      .map(([label, members]) => html("optgroup", { label }, ...members.map(option))),
  );
  $("file").value = shown;
}

function drawChanges({ files, log, overview }) {
  const ignored = log.verdicts.at(-1).info.ignored ?? [];
  const rows = files.changes().map((path) => ({
    path,
    state: files.state(path),
    note: files.get(path)?.conflict ? "in conflict" : files.isProtected(path) ? "not graded" : "",
  }));
  // Links, binary files and changes of mode have no text to show.
  const textless = overview.left_out.filter((path) => !files.state(path));
  const item = ({ path, state, note }) =>
    html(
      "li",
      {},
      html("button", { class: "link", "data-path": path }, path),
      html("span", { class: "quiet" }, note),
      html("span", { class: `tag ${state}` }, state),
    );
  const plain = (path) => html("li", {}, path, html("span", { class: "quiet" }, "not graded"));
  redraw($("changes"), [rows, textless], () => [...rows.map(item), ...textless.map(plain)]);
  redraw($("ignored-paths"), ignored, () => ignored.map((path) => html("li", {}, path)));
  $("ignored").hidden = !ignored.length;
  $("changes-card").hidden = !rows.length && !textless.length && !ignored.length;
}

export function drawCode(episode, editor, hasShell) {
  const { files, shown, taskId } = episode;
  drawChoice(episode);
  drawChanges(episode);
  const file = files.get(shown);
  if (!file) return;
  const state = files.state(shown);
  const isProtected = files.isProtected(shown);
  // With no shell to run it, a change to a test could do nothing.
  const readOnly = file.text === null || (isProtected && !hasShell && file.original !== null);
  write($("file-note"), readOnly ? "read only" : isProtected ? "not graded" : "");
  $("revert").hidden = !state;
  write($("revert"), state === "added" ? "Delete" : "Revert");
  $("conflict").hidden = !file.conflict;
  editor?.show(taskId, shown, file.text ?? "", readOnly);
  editor?.markLines(changedLines(file.original ?? "", file.text ?? ""));
}

function objection(path, existing) {
  if (path.split("/").some((part) => ["", ".", "..", ".git"].includes(part))) {
    return "Give a path inside the project, such as repro.py.";
  }
  const clash = existing.find((other) => other === path || other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
  return clash ? `There is already ${clash}. Choose another name.` : "";
}

export async function askForPath(files) {
  const input = $("new-path");
  input.value = "";
  input.oninput = () => input.setCustomValidity(objection(input.value.trim(), files.paths()));
  return (await ask($("new-dialog"))) === "create" ? input.value.trim() : null;
}
