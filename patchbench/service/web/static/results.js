// Draws the task and the last verdict: the figures, the tests, and what the patch did to them.

import { drawChart } from "./chart.js";
import { $, html, redraw, write } from "./dom.js";
import { counted, decimal } from "./numbers.js";

const TESTS_SHOWN = 1000;
const STATUSES = {
  invalid_python: "That is not valid Python, so it was not graded.",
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
const RAN = ["graded", "timeout", "crashed"];

// The server sends the description as a tree of text and [tag, attributes, children].
const element = (node) => (typeof node === "string" ? node : html(node[0], node[1], ...node[2].map(element)));

export function drawTask({ taskId, overview, log }) {
  const { difficulty, category } = log.verdicts[0].info;
  const tags = [difficulty, category.replaceAll("_", " ")];
  redraw($("tags"), tags, () => tags.map((tag) => html("span", { class: "tag" }, tag)));
  if (redraw($("report"), [taskId, overview.description], () => overview.description.map(element))) {
    $("task").open = true;
  }
}

// Each visible test with its `change` since the verdict before: "fixed", "broken" or "".
function testsOf({ overview, log }) {
  const failedBefore = new Set(log.failedBefore ?? log.failing);
  const change = ({ name, passed }) => (passed === failedBefore.has(name) ? (passed ? "fixed" : "broken") : "");
  const rank = (test) => (test.change ? 0 : 2) + Number(test.passed);
  return overview.tests.map((test) => ({ ...test, change: change(test) })).sort((a, b) => rank(a) - rank(b));
}

function drawTests(tests) {
  const item = ({ name, passed, change }) => {
    const mark = html("span", { role: "img", "aria-label": passed ? "passes" : "fails" }, passed ? "✓" : "✗");
    const words = name.replace(/^.*?::/, "").split(/(?<=_)/).flatMap((word) => [word, html("wbr", {})]);
    const tag = change ? html("span", { class: `tag ${change}` }, change) : "";
    return html("li", { class: passed ? "good" : "bad", title: name }, mark, html("span", { class: "name" }, ...words), tag);
  };
  const passing = tests.filter((test) => test.passed).length;
  write($("visible-count"), tests.length ? `${passing} of ${tests.length} pass` : "none");
  const rest = tests.length > TESTS_SHOWN ? [html("li", {}, `and ${tests.length - TESTS_SHOWN} more`)] : [];
  redraw($("tests"), tests, () => [...tests.slice(0, TESTS_SHOWN).map(item), ...rest]);
}

function drawFigures({ verdicts, step, maxSteps }) {
  const { reward, info } = verdicts.at(-1);
  write($("reward"), verdicts.length > 1 ? decimal(reward) : "–");
  write($("score"), decimal(info.score));
  write($("step"), `${step}/${maxSteps}`);
  const row = ([term, value]) => html("tr", {}, html("td", {}, term), html("td", {}, decimal(value)));
  const terms = Object.entries(info.reward_breakdown);
  redraw($("terms"), terms, () => terms.map(row));
  $("terms-fold").hidden = !terms.length;
  const gain = info.hidden_passing - (verdicts.at(-2) ?? verdicts[0]).info.hidden_passing;
  const change = gain ? ` (${gain > 0 ? "+" : "−"}${Math.abs(gain)})` : "";
  write($("hidden-count"), info.hidden_total ? `${info.hidden_passing} of ${info.hidden_total} pass${change}` : "none");
  Object.assign($("hidden"), { max: info.hidden_total || 1, value: info.hidden_passing });
  drawChart(verdicts.filter((seen) => seen.info.status !== "grader_error"), maxSteps);
}

function drawStatus({ verdicts, end }, tests) {
  const { reward, info } = verdicts.at(-1);
  const failing = counted(info.tests_failing + info.hidden_total - info.hidden_passing, "check fails", "checks fail");
  const count = (change) => tests.filter((test) => test.change === change).length;
  const parts = [];
  if (STATUSES[info.status]) parts.push(STATUSES[info.status]);
  if (RAN.includes(info.status) && end !== "solved") {
    const changes = tests.length ? `${count("fixed")} fixed, ${count("broken")} broken; ` : "";
    parts.push(`${changes}${failing} (reward\u00a0${decimal(reward)}).`);
  }
  if (info.ignored?.length) parts.push(`${counted(info.ignored.length, "file was", "files were")} left out.`);
  if (end) parts.push(ENDS[end]);
  const bad = end || STATUSES[info.status] || count("broken");
  write($("status"), parts.join(" ") || `${failing}. Edit the code, then submit.`, end === "solved" ? "good" : bad ? "bad" : "");
}

export function drawResults(episode) {
  const tests = testsOf(episode);
  drawFigures(episode.log);
  drawTests(tests);
  drawStatus(episode.log, tests);
}
