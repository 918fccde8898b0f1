// Draws an observation: the report, the figures, the chart and the tests.

import { $, html, svg } from "./dom.js";

const TESTS_SHOWN = 1000;
const STATUSES = {
  invalid_python: "That is not valid Python, so it was not applied.",
  bad_edit: "The edit was refused.",
  timeout: "The patch ran out of time.",
  crashed: "The patch crashed its process.",
  grader_error: "The grader failed. No step was spent; submit again.",
};
const ENDS = {
  solved: "Solved: every test and hidden check passes.",
  out_of_steps: "Out of steps. Restart to try again.",
  gave_up: "You gave up. Restart to try again.",
};

export function say(text, tone = "") {
  $("status").textContent = text;
  $("status").className = tone;
}

export function drawTask({ task_id, task_description, info }) {
  $("task-id").textContent = task_id;
  const tags = [info.difficulty, info.category.replaceAll("_", " ")];
  $("tags").replaceChildren(...tags.map((tag) => html("span", { class: "tag" }, tag)));
  const parts = task_description.split(/(?<!`)`([^`\n]+)`/);
  $("report").replaceChildren(...parts.map((part, i) => (i % 2 ? html("code", {}, part) : part)));
}

export function drawFigures(history) {
  const { reward, step_number, max_steps, info } = history.at(-1);
  for (const [id, value] of [["reward", reward], ["score", info.score]]) {
    $(id).textContent = value;
    $(id).className = String(value).length > 7 ? "long" : "";
  }
  $("step").textContent = `${step_number}/${max_steps}`;
  const row = (cells) => html("tr", {}, ...cells.map((cell) => html("td", {}, cell)));
  $("terms").replaceChildren(...Object.entries(info.reward_breakdown).map(row));
  $("hidden-count").textContent = `${info.hidden_passing} of ${info.hidden_total} pass`;
  $("hidden").max = info.hidden_total || 1;
  $("hidden").value = info.hidden_passing;
  drawChart(history.filter((seen) => seen.info.status !== "grader_error"), max_steps);

  const failing = info.tests_failing + info.hidden_total - info.hidden_passing;
  const left = failing === 1 ? "1 check fails." : `${failing} checks fail.`;
  if (info.end) say(ENDS[info.end], info.end === "solved" ? "good" : "bad");
  else if (STATUSES[info.status]) say(STATUSES[info.status], "bad");
  else say(info.status ? `Reward ${reward}. ${left}` : `${left} Edit the code, then submit.`);
}

function drawChart(history, maxSteps) {
  const steps = Math.min(maxSteps, Math.max(12, history.length));
  const x = (step) => 26 + (step * 242) / steps;
  const y = (value) => 96 - value * 88;
  const width = Math.min(16, 160 / steps);
  const ticks = [...Array(steps + 1).keys()].filter((step) => step % Math.ceil(steps / 12) === 0);
  const points = history.map((seen) => [x(seen.step_number), y(seen.info.score)]);
  const bar = ({ step_number, reward }) =>
    svg("rect", { x: x(step_number) - width / 2, y: y(reward), width, height: y(0) - y(reward), rx: 2 });
  $("chart").replaceChildren(
    ...[0, 0.5, 1].flatMap((value) => [
      svg("line", { x1: 20, x2: 278, y1: y(value), y2: y(value) }),
      svg("text", { x: 9, y: y(value) + 3 }, value),
    ]),
    ...ticks.map((step) => svg("text", { x: x(step), y: 109 }, step)),
    ...history.map(bar),
    svg("polyline", { points: points.join(" ") }),
    ...points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  );
  const scores = history.map((seen) => seen.info.score).join(", ");
  $("chart").setAttribute("aria-label", `Score over the steps: ${scores}`);
}

export function drawTests(tests) {
  const passing = tests.filter((test) => test.passed);
  const ordered = [...tests.filter((test) => !test.passed), ...passing];
  const item = ({ name, passed }) => {
    const mark = html("span", { role: "img", "aria-label": passed ? "passes" : "fails" }, passed ? "✓" : "✗");
    const words = name.replace(/^.*?::/, "").split(/(?<=_)/).flatMap((word) => [word, html("wbr", {})]);
    return html("li", { class: passed ? "good" : "bad", title: name }, mark, html("span", {}, ...words));
  };
  $("visible-count").textContent = tests.length ? `${passing.length} of ${tests.length} pass` : "none";
  $("tests").replaceChildren(...ordered.slice(0, TESTS_SHOWN).map(item));
  if (tests.length > TESTS_SHOWN) $("tests").append(html("li", {}, `and ${tests.length - TESTS_SHOWN} more`));
}

export function drawDiff(diff) {
  const tone = (line) => (/^(--- a|\+\+\+ b|@@)/.test(line) ? "quiet" : { "+": "good", "-": "bad" }[line[0]]);
  const lines = diff.match(/[^\n]*\n/g);
  $("view").replaceChildren(...lines.map((line) => html("span", { class: tone(line) ?? "" }, line)));
}
