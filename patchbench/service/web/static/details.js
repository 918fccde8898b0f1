// The card of test output, the diff and the snippets.

import { unifiedDiff } from "./diff.js";
import { $, html, redraw } from "./dom.js";
import { writing } from "./episode.js";
import { asCurl, asPython } from "./snippets.js";

const PLACE = /^([^\s:]+):(\d+)(?=:)/;

// Where a line starts with a place in the episode's files, that place is a link into the editor.
function outputLines(output, files) {
  const paths = new Set(files.paths());
  return output.match(/[^\n]*\n|[^\n]+/g).map((line) => {
    const [place, path, number] = line.match(PLACE) ?? [];
    if (paths.has(path)) {
      const link = html("button", { class: "link", "data-path": path, "data-line": number }, place);
      return html("span", {}, link, line.slice(place.length));
    }
    return html("span", { class: /^FAILED /.test(line) ? "heading" : /^E {2}/.test(line) ? "error" : "" }, line);
  });
}

function diffLines(diff) {
  const tone = (line) => (/^(--- (a\/|\/dev)|\+\+\+ (b\/|\/dev)|@@)/.test(line) ? "quiet" : { "+": "good", "-": "bad" }[line[0]]);
  return diff.match(/[^\n]*\n/g).map((line) => html("span", { class: tone(line) ?? "" }, line));
}

function diffOf(files) {
  const part = (path) => {
    const file = files.get(path);
    return file ? unifiedDiff(path, file.original, file.text) : `Open ${path} to see its changes here.\n`;
  };
  return files.changes().map(part).join("");
}

// What was played, and then what Submit would play, so that a snippet ends with the current code.
function actionsOf(episode) {
  const { actions, end } = episode.log;
  if (!end) return [...actions, ...episode.submission()];
  if (!episode.files.drafts().length) return actions;
  // Nothing can follow the end, so code that was written since then gets an episode to itself.
  return [...writing(episode.files.work().map(([path, { text }]) => [path, text])), { submit: true }];
}

export function drawDetails(episode) {
  const view = document.querySelector("#views :checked").value;
  const show = (text, build) => redraw($("view"), [view, text], () => build(text));
  if (view === "output") {
    const output = episode.log.verdicts.at(-1).test_output || "No visible test fails.";
    show(output, () => outputLines(output, episode.files));
  } else if (view === "diff") {
    show(diffOf(episode.files), (diff) => (diff ? diffLines(diff) : ["Nothing has changed yet."]));
  } else {
    show((view === "curl" ? asCurl : asPython)(episode, actionsOf(episode)), (text) => [text]);
  }
}

export async function copyDetails() {
  try {
    await navigator.clipboard.writeText($("view").textContent);
  } catch {
    // There is no clipboard API over plain HTTP, or in a frame that was not granted it.
    getSelection().selectAllChildren($("view"));
    document.execCommand("copy");
  }
  $("copy").textContent = "Copied";
  setTimeout(() => ($("copy").textContent = "Copy"), 1500);
}
