// One visitor's episode: its files, its steps, and what the buttons do.

import { call } from "./api.js";
import { unifiedDiff } from "./diff.js";
import { $, html } from "./dom.js";
import { attachEditor } from "./editor.js";
import { loadPicker, markTask } from "./picker.js";
import { drawDiff, drawFigures, drawTask, drawTests, say } from "./results.js";
import { asCurl, asPython } from "./snippets.js";

const FIRST_TASK = "medium_01";
const episode_id = `web-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
const editor = attachEditor($("editor"), () => $("submit").click());
const look = (route, more) => call(`web/${route}?${new URLSearchParams({ episode_id, ...more })}`);

let episode; // { history, actions, editable, files: Map(path => { original, accepted, draft }), shown }
let turn = Promise.resolve();
let waiting = 0;

// Whatever touches the editor or the episode waits for what came before it.
function inTurn(work) {
  waiting++;
  drawButtons();
  turn = turn
    .then(work)
    .catch((error) => say(error.message, "bad"))
    .finally(() => {
      waiting--;
      drawButtons();
    });
}

const canStep = () => !waiting && episode && !episode.history.at(-1).done;

function drawButtons() {
  // Not `disabled`, which would take the keyboard's focus away.
  for (const id of ["submit", "give-up"]) $(id).setAttribute("aria-disabled", !canStep());
}

async function start(task_id) {
  const { observation } = await call("reset", { episode_id, task_id });
  const { editable, tests } = await look("episode");
  episode = { history: [observation], actions: [], editable, files: new Map(), shown: null };
  history.replaceState(null, "", `#${encodeURIComponent(task_id)}`);
  markTask(task_id);
  drawTask(observation);
  drawFigures(episode.history);
  drawTests(tests);
  drawView();
  const group = (label, paths) =>
    html("optgroup", { label }, ...paths.map((path) => html("option", { value: path }, path)));
  const others = observation.paths.filter((path) => !editable.includes(path));
  $("file").replaceChildren(group("Sources", editable), ...(others.length ? [group("Read only", others)] : []));
  const named = editable.find((path) => observation.test_output.includes(path));
  await show(named ?? editable.find((path) => !path.endsWith("__init__.py")) ?? editable[0]);
}

async function keepDraft() {
  if (episode?.editable.includes(episode.shown)) {
    episode.files.get(episode.shown).draft = await editor.text();
  }
}

async function show(path) {
  await keepDraft();
  if (!episode.files.has(path)) {
    const { text } = await look("file", { path });
    episode.files.set(path, { original: text, accepted: text, draft: text });
  }
  const editable = episode.editable.includes(path);
  await editor.show(episode.files.get(path).draft, editable);
  episode.shown = $("file").value = path;
  $("file-note").textContent = editable ? "" : "read only";
}

// Every changed file goes in one patch; with none changed, the program is graded as it stands.
async function patch() {
  await keepDraft();
  const open = [...episode.files].filter(([path]) => episode.editable.includes(path));
  const changed = open.filter(([, file]) => file.draft !== file.accepted);
  const sent = changed.length ? changed : open.slice(0, 1);
  return { files: Object.fromEntries(sent.map(([path, file]) => [path, file.draft])) };
}

async function step(action) {
  say("Running pytest…");
  const { observation } = await call("step", { episode_id, action });
  episode.history.push(observation);
  episode.actions.push(action);
  if (["graded", "timeout", "crashed"].includes(observation.info.status)) {
    for (const [path, text] of Object.entries(action.files)) episode.files.get(path).accepted = text;
  }
  drawTests((await look("episode")).tests);
  drawFigures(episode.history);
  await drawView();
}

async function drawView() {
  if (!episode) return;
  const view = document.querySelector("#views :checked").value;
  const { task_id, test_output } = episode.history.at(-1);
  if (view === "output") {
    $("view").textContent = test_output || "No visible test fails.";
  } else if (view === "diff") {
    await keepDraft();
    const diff = [...episode.files].map(([path, file]) => unifiedDiff(path, file.original, file.draft));
    if (diff.some(Boolean)) drawDiff(diff.join(""));
    else $("view").textContent = "Nothing has changed yet.";
  } else {
    const actions = episode.actions.length || !episode.shown ? episode.actions : [await patch()];
    $("view").textContent = (view === "curl" ? asCurl : asPython)(task_id, actions);
  }
}

async function copy() {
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

$("submit").onclick = () => canStep() && inTurn(async () => step(await patch()));
$("give-up").onclick = () => canStep() && inTurn(() => step({ give_up: true }));
$("restart").onclick = () => inTurn(() => start(episode?.history[0].task_id ?? FIRST_TASK));
$("file").onchange = ({ target: { value } }) => inTurn(() => show(value));
$("views").onchange = () => inTurn(drawView);
$("copy").onclick = copy;
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("submit").click();
});

inTurn(async () => {
  const tasks = await loadPicker((id) => inTurn(() => start(id)));
  const linked = tasks.find((task) => `#${encodeURIComponent(task.id)}` === location.hash);
  await start(linked?.id ?? FIRST_TASK);
});
call("health").then(
  ({ isolation }) => Object.assign($("isolation"), { hidden: false, textContent: `isolation: ${isolation}` }),
  (error) => say(error.message, "bad"),
);
