// The list of tasks and its filters.

import { call } from "./api.js";
import { $, html } from "./dom.js";

const SHOWN = 200;
let tasks = [];
let choose;
let current;

function draw() {
  const words = $("search").value.toLowerCase().split(/\s+/);
  const found = tasks.filter((task) => {
    const text = `${task.id} ${task.category} ${task.program} ${task.difficulty}`.toLowerCase();
    return (
      ["", task.split].includes($("split").value) &&
      ["", task.difficulty].includes($("difficulty").value) &&
      words.every((word) => text.includes(word))
    );
  });
  $("tasks").replaceChildren(...found.slice(0, SHOWN).map(item));
  const rest = found.length - SHOWN;
  $("more").textContent = rest > 0 ? `${rest} more; narrow the search.` : "";
  if (!found.length) $("more").textContent = "No task matches.";
  markTask(current);
}

function item(task) {
  const facts = `${task.difficulty} · ${task.category.replaceAll("_", " ")}`;
  const button = html("button", { value: task.id }, task.id, html("span", { class: "quiet" }, facts));
  button.onclick = () => choose(task.id);
  return html("li", {}, button);
}

function offer(select, values) {
  const options = [...new Set(values)].map((value) => html("option", { value }, value));
  select.replaceChildren(html("option", { value: "" }, "all"), ...options);
}

export function markTask(id) {
  current = id;
  for (const button of $("tasks").querySelectorAll("button")) {
    button.setAttribute("aria-current", button.value === id);
  }
}

export async function loadPicker(onChoose) {
  choose = onChoose;
  const splits = (await call("patchbench/splits")).map((split) => split.name);
  const lists = await Promise.all(splits.map((split) => call("patchbench/tasks", { split })));
  tasks = lists.flatMap((list) => list.tasks);
  offer($("split"), splits);
  offer($("difficulty"), tasks.map((task) => task.difficulty));
  for (const id of ["split", "difficulty", "search"]) $(id).oninput = draw;
  draw();
  return tasks;
}
