// The reward of each step as bars, and the score of the code as a line.

import { $, redraw, svg } from "./dom.js";
import { decimal } from "./numbers.js";

export function drawChart(verdicts, maxSteps) {
  const seen = verdicts.map(({ step_number, reward, info }) => ({ step: step_number, reward, score: info.score }));
  const steps = Math.min(maxSteps, Math.max(12, seen.at(-1).step + 1));
  const x = (step) => 26 + (step * 242) / steps;
  const y = (value) => 76 - value * 68;
  const width = Math.min(16, 160 / steps);
  const ticks = [...Array(steps + 1).keys()].filter((step) => step % Math.ceil(steps / 12) === 0);
  const points = seen.map(({ step, score }) => [x(step), y(score)]);
  const bar = ({ step, reward }) =>
    svg("rect", { x: x(step) - width / 2, y: y(reward), width, height: y(0) - y(reward), rx: 2 });
  redraw($("chart"), [seen, steps], () => [
    ...[0, 0.5, 1].flatMap((value) => [
      svg("line", { x1: 20, x2: 278, y1: y(value), y2: y(value) }),
      svg("text", { x: 9, y: y(value) + 3 }, value),
    ]),
    ...ticks.map((step) => svg("text", { x: x(step), y: 89 }, step)),
    ...seen.map(bar),
    svg("polyline", { points: points.join(" ") }),
    ...points.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })),
  ]);
  $("chart").setAttribute("aria-label", `Score over the steps: ${seen.map(({ score }) => decimal(score)).join(", ")}`);
}
