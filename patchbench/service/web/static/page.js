// Puts the page together: which episode is shown, and what each control does to it.

import { call, sleep, Unanswered } from "./api.js";
import { askForPath, drawCode, firstFile } from "./code.js";
import { copyDetails, drawDetails } from "./details.js";
import { $, allow, ask, write } from "./dom.js";
import { attachEditor } from "./editor.js";
import { Episode, isFree } from "./episode.js";
import { addressOf, attachPicker, openPicker, taskAfter } from "./picker.js";
import { drawResults, drawTask } from "./results.js";
import { attachTerminal, drawTerminal } from "./terminal.js";

const FIRST_TASK = "medium_01";
const REDRAW_MS = 80;
const PROGRESS_MS = 500;
const RECONNECT_MS = 2000;

// By task: { episode, turn, waiting, error }. One that is out of sight keeps its code and its steps.
const visits = new Map();
let visit;
let health;
let editor;
let drawing;

function draw() {
  clearTimeout(drawing);
  drawing = null;
  const { episode, waiting, error } = visit;
  const ready = Boolean(episode.overview);
  document.title = `${episode.taskId} · PatchBench`;
  document.body.classList.toggle("empty", !ready);
  document.body.setAttribute("aria-busy", waiting > 0);
  write($("task-id"), episode.taskId);
  write($("absent-reason"), error?.message ?? (episode.log?.pending ? "Waiting for your last action to finish…" : "Loading…"), error ? "bad" : "");
  $("absent-choose").hidden = !error;
  write($("notice"), error?.message ?? episode.news, error ? "bad" : "");
  for (const id of ["submit", "give-up"]) allow($(id), canStep());
  if (!ready || !episode.log) return;
  episode.keep();
  drawTask(episode);
  drawCode(episode, editor, health.shell === true);
  drawTerminal(episode, health.shell === true);
  drawDetails(episode);
  // Between a step's answer and the next overview, the counts and the tests would disagree.
  if (!episode.behind) drawResults(episode);
  $("grading").hidden = !isGrading();
  $("status").hidden = isGrading();
  $("next").hidden = episode.log.end !== "solved";
}

const canStep = () => !visit.waiting && Boolean(visit.episode.overview) && !visit.episode.log?.end;

function isGrading() {
  const action = visit.episode.log?.pending?.action;
  return Boolean(visit.waiting && action && !isFree(action) && !action.give_up);
}

// Whatever talks to an episode waits for what came before it.
function inTurn(work, mine = visit) {
  mine.waiting++;
  clearTimeout(mine.reconnect);
  mine.turn = mine.turn.then(async () => {
    const { episode } = mine;
    try {
      health ??= await call("health");
      Object.assign($("isolation"), { hidden: false, textContent: `isolation: ${health.isolation}` });
      await work(episode);
      if (!episode.files.paths().includes(episode.shown)) episode.shown = firstFile(episode);
      await episode.files.open(episode.shown);
      mine.error = null;
    } catch (error) {
      mine.error = error;
      if (error instanceof Unanswered) mine.reconnect = setTimeout(catchUp, RECONNECT_MS, mine);
    }
    mine.waiting--;
    episode.keep();
    draw();
  });
  draw();
  return mine.turn;
}

const catchUp = (mine = visit) => inTurn((episode) => episode.sync(), mine);

function act(work) {
  visit.error = null;
  visit.episode.news = "";
  return inTurn(work);
}

function taskInAddress() {
  const written = location.hash.slice(1);
  try {
    return decodeURIComponent(written);
  } catch {
    return written;
  }
}

function followAddress() {
  if (!taskInAddress()) history.replaceState(null, "", addressOf(FIRST_TASK));
  const taskId = taskInAddress();
  if (!visits.has(taskId)) {
    visits.set(taskId, { episode: new Episode(taskId, draw), turn: Promise.resolve(), waiting: 0 });
  }
  visit?.episode.keep();
  visit = visits.get(taskId);
  // What is known is drawn at once, or the task before would show through while this one loads.
  if (visit.episode.overview && visit.episode.log) drawResults(visit.episode);
  catchUp();
}

// Not in turn, so that files can be read while a command runs.
async function show(path) {
  const { episode } = visit;
  episode.shown = path;
  await episode.files.open(path).catch(() => catchUp());
  draw();
}

async function watchProgress() {
  for (;;) {
    await sleep(PROGRESS_MS);
    const progress = isGrading() ? await visit.episode.progress().catch(() => null) : null;
    write($("grading-text"), progress ? `Running the tests: ${progress.done} of ${progress.total}` : "Running the tests…");
    if (progress) Object.assign($("grading-bar"), { max: progress.total, value: progress.done });
    else $("grading-bar").removeAttribute("value");
  }
}

function editShown(choose) {
  const { episode } = visit;
  const file = episode.files.get(episode.shown);
  file.conflict = false;
  episode.edit(episode.shown, choose(file));
  if (episode.files.paths().includes(episode.shown)) draw();
  else show(firstFile(episode));
  editor?.focus();
}

function onEdit(taskId, path, text) {
  visits.get(taskId).episode.edit(path, text);
  drawing ??= setTimeout(draw, REDRAW_MS);
}

function submit() {
  if (canStep()) act((episode) => episode.submit());
}

// The second click of a double click can come after the answer to the first.
$("submit").onclick = (event) => event.detail > 1 || submit();
$("give-up").onclick = async () => {
  if (canStep() && (await ask($("give-up-dialog"))) === "yes") act((episode) => episode.giveUp());
};
$("restart").onclick = async () => {
  const choice = visit.episode.files.changes().length ? await ask($("restart-dialog")) : "discard";
  if (choice) act((episode) => episode.restart(choice === "keep"));
};
$("next").onclick = () => act(async ({ taskId }) => (location.hash = addressOf(await taskAfter(taskId))));
$("choose").onclick = $("absent-choose").onclick = () => openPicker(visit.episode.taskId);
$("skip").onclick = () => editor?.focus();
$("file").onchange = ({ target }) => show(target.value);
$("new-file").onclick = async () => {
  const path = await askForPath(visit.episode.files);
  if (!path) return;
  visit.episode.edit(path, "");
  await show(path);
  editor?.focus();
};
$("revert").onclick = async () => {
  // Undo takes back a revert, but a deleted file has no editor to undo in.
  const deletes = visit.episode.files.state(visit.episode.shown) === "added";
  if (!deletes || (await ask($("delete-dialog"))) === "yes") editShown((file) => file.original);
};
$("keep-mine").onclick = () => editShown((file) => file.text);
$("take-theirs").onclick = () => editShown((file) => file.saved);
$("view").onclick = $("changes").onclick = async ({ target: { dataset } }) => {
  if (!dataset.path) return;
  await show(dataset.path);
  editor?.focus(Number(dataset.line));
};
$("views").onchange = draw;
$("copy").onclick = () => {
  draw();
  copyDetails();
};
for (const button of document.querySelectorAll("dialog .cancel")) button.onclick = () => button.closest("dialog").close();

function submitOnControlEnter(event) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.target.closest("dialog, #terminal")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) submit();
}

addEventListener("keydown", submitOnControlEnter, true);
addEventListener("hashchange", followAddress);
addEventListener("beforeunload", (event) => {
  visit.episode.keep();
  if (![...visits.values()].every(({ episode }) => episode.isKept())) event.preventDefault();
});

attachPicker();
attachTerminal(() => visit.episode, (line) => act((episode) => episode.run(line)), draw);
followAddress();
watchProgress();
attachEditor($("editor"), onEdit).then(
  (attached) => {
    editor = attached;
    draw();
  },
  (error) => write($("editor"), error.message, "bad"),
);
