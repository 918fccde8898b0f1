// The terminal: a log of commands with their output, as text, and a line to type the next one in.

import { $, html } from "./dom.js";

const TIMED_OUT = 124;
// Colours, cursor moves and window titles mean nothing here.
const ESCAPES = /\x1b(\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\))/g;
// pytest pads its headings to 80 columns. The padding is clipped to fit, rather than wrapped.
const HEADING = /^([=_!-]{3,} .{1,44} [=_!-]{3,}\n)/m;

const typed = []; // what was entered since the page loaded
const cleared = new Set();

function pieces(output) {
  const parts = output.replace(ESCAPES, "").split(HEADING);
  return parts.map((part, index) => (index % 2 ? html("span", { class: "padded" }, part) : part));
}

function entry({ id, line, output, exit_code }) {
  const running = output === undefined;
  const ending = running ? "running…" : exit_code === null ? "not run" : `exit ${exit_code}`;
  const tone = running ? "" : exit_code === 0 ? "good" : "bad";
  const note = exit_code === TIMED_OUT ? " (out of time)" : "";
  return html(
    "div",
    { class: "command", "data-id": id },
    html("div", { class: "typed" }, html("code", {}, line), html("span", { class: `exit ${tone}` }, ending + note)),
    html("pre", {}, ...pieces(output ?? "")),
  );
}

export function drawTerminal({ log }, hasShell) {
  $("bench").classList.toggle("without-shell", !hasShell);
  $("no-shell").hidden = hasShell;
  $("shell").hidden = !hasShell;
  $("command").readOnly = Boolean(log.end);
  $("command").placeholder = log.end ? "The episode is over. Restart to run more." : "Type a command";
  const line = log.pending?.action.bash;
  const commands = [...log.commands, ...(line === undefined ? [] : [{ id: "running", line }])];
  const shown = commands.filter(({ id }) => !cleared.has(id));
  $("shell-help").hidden = shown.length > 0;
  $("stop").hidden = line === undefined;

  // Entries that are there already stay, so that a screen reader reads only the new one.
  const wanted = new Set(shown.map(({ id }) => id));
  for (const node of [...$("commands").children]) if (!wanted.delete(node.dataset.id)) node.remove();
  $("commands").append(...shown.filter(({ id }) => wanted.has(id)).map(entry));
  if (wanted.size) $("screen").scrollTop = $("screen").scrollHeight;
}

// `current` gives the episode, `run` runs a line in it, and `draw` draws the page.
export function attachTerminal(current, run, draw) {
  const input = $("command");
  let back = 0; // how far back in the history the input is
  let unfinished = "";

  function put(text) {
    input.value = text;
    input.rows = Math.min(6, text.split("\n").length);
  }

  function recall(distance) {
    const played = current().log.commands.map(({ line }) => line);
    const lines = [...new Set([...played, ...typed].reverse())];
    if (!back) unfinished = input.value;
    back = Math.max(0, Math.min(lines.length, back + distance));
    put(back ? lines[back - 1] : unfinished);
  }

  function enter(line) {
    if (!line.trim() || input.readOnly) return;
    typed.push(line);
    back = 0;
    put("");
    if (line.trim() !== "clear") return run(line);
    for (const { id } of current().log.commands) cleared.add(id);
    draw();
  }

  function stop() {
    input.focus();
    // If this is lost the button is still there, and the command's own request reports the fault.
    if (!$("stop").hidden) current().interrupt().catch(() => {});
  }

  input.oninput = () => (input.rows = Math.min(6, input.value.split("\n").length));
  input.onkeydown = (event) => {
    if (event.isComposing || event.shiftKey) return;
    if (event.key === "Enter") enter(input.value);
    else if (event.key === "c" && event.ctrlKey && input.selectionStart === input.selectionEnd) stop();
    else if (event.key === "ArrowUp" && !input.value.slice(0, input.selectionStart).includes("\n")) recall(1);
    else if (event.key === "ArrowDown" && !input.value.slice(input.selectionEnd).includes("\n")) recall(-1);
    else return;
    event.preventDefault();
  };
  $("stop").onclick = stop;
  $("run").onclick = () => enter(input.value);
  for (const button of $("shell-help").querySelectorAll("button")) {
    button.onclick = () => {
      enter(button.textContent);
      input.focus();
    };
  }
}
