// The dialog that lists the tasks. Each is a link to its own address.

import { call } from "./api.js";
import { $, html, write } from "./dom.js";
import { keptWork } from "./storage.js";

const SHOWN = 200;
let tasks;
let current;

export const addressOf = (taskId) => `#${encodeURIComponent(taskId)}`;

function matching() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  return tasks.filter((task) => {
    const text = `${task.id} ${task.category} ${task.program} ${task.difficulty}`.toLowerCase();
    return (
      ["", task.split].includes($("split").value) &&
      ["", task.difficulty].includes($("difficulty").value) &&
      words.every((word) => text.includes(word) || text.replaceAll("_", " ").includes(word))
    );
  });
}

function item(task, index) {
  // One stop for Tab in the whole list; the arrow keys move within it.
  const attributes = { href: addressOf(task.id), tabindex: index ? -1 : 0, "aria-current": task.id === current };
  const begun = keptWork(task.id) ? html("span", { class: "tag" }, "your code") : "";
  const facts = html("span", { class: "quiet" }, `${task.difficulty} · ${task.category.replaceAll("_", " ")}`);
  return html("li", {}, html("a", attributes, html("span", {}, task.id), begun, facts));
}

function draw() {
  if (!tasks) return;
  const found = matching();
  const rest = found.length - SHOWN;
  $("tasks").replaceChildren(...found.slice(0, SHOWN).map(item));
  write($("more"), rest > 0 ? `${rest} more; narrow the search.` : found.length ? "" : "No task matches.");
}

function offer(select, values) {
  const options = [...new Set(values)].map((value) => html("option", { value }, value));
  select.replaceChildren(html("option", { value: "" }, "all"), ...options);
}

async function load() {
  if (tasks) return;
  const splits = (await call("patchbench/splits")).map((split) => split.name);
  const lists = await Promise.all(splits.map((split) => call("patchbench/tasks", { split })));
  tasks = lists.flatMap((list) => list.tasks);
  offer($("split"), splits);
  offer($("difficulty"), tasks.map((task) => task.difficulty));
}

export async function openPicker(taskId) {
  current = taskId;
  $("picker").showModal();
  $("search").select();
  write($("more"), "Loading…");
  await load().then(draw, (error) => write($("more"), error.message, "bad"));
}

export async function taskAfter(taskId) {
  await load();
  return tasks[(tasks.findIndex((task) => task.id === taskId) + 1) % tasks.length].id;
}

export function attachPicker() {
  for (const id of ["split", "difficulty", "search"]) $(id).oninput = draw;
  $("picker").onclick = ({ target }) => {
    // A click on the backdrop has the dialog itself as its target.
    if (target === $("picker") || target.closest("a, #close-picker")) $("picker").close();
  };
  $("picker").onkeydown = (event) => {
    const stops = [$("search"), ...$("tasks").querySelectorAll("a")];
    const at = stops.indexOf(event.target);
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (at >= 0 && move) stops[at + move]?.focus();
    else if (at === 0 && event.key === "Enter") stops[1]?.click();
    else return;
    event.preventDefault();
  };
}
