// The episode as calls that can be pasted into a shell or a script.

import { base, hasKey } from "./api.js";

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function asCurl({ id, taskId }, actions) {
  const auth = hasKey() ? ' -H "Authorization: Bearer $PATCHBENCH_API_KEY"' : "";
  // On standard input, because a large file would not fit in an argument.
  const post = (route, body) => `curl -s ${quote(`${base}/${route}`)}${auth} -d @- <<'EOF'\n${JSON.stringify(body)}\nEOF\n`;
  // The visitor's own, but not the page's, which the snippet's reset would wipe.
  const episode_id = id.replace("web", "curl");
  const steps = actions.map((action) => post("step", { episode_id, action }));
  return [post("reset", { episode_id, task_id: taskId }), ...steps].join("\n");
}

// A JSON string is also a Python string.
const literal = (value) => ({ true: "True", false: "False", null: "None" })[JSON.stringify(value)] ?? JSON.stringify(value);

function pythonFile([path, text]) {
  if (!text) return `        ${literal(path)}: ${literal(text)},\n`;
  const lines = text.match(/[^\n]*\n|[^\n]+/g).map((line) => `            ${literal(line)}\n`);
  return `        ${literal(path)}: (\n${lines.join("")}        ),\n`;
}

function pythonAction(action) {
  const argument = ([name, value]) =>
    name === "files" ? `files={\n${Object.entries(value).map(pythonFile).join("")}    }` : `${name}=${literal(value)}`;
  return `PatchBenchAction(${Object.entries(action).map(argument).join(", ")})`;
}

export function asPython({ taskId }, actions) {
  return [
    "from patchbench import PatchBenchAction, PatchBenchClient",
    "",
    `with PatchBenchClient(${literal(base)}) as env:${hasKey() ? "  # reads PATCHBENCH_API_KEY" : ""}`,
    `    result = env.reset(task_id=${literal(taskId)})`,
    ...actions.map((action) => `    result = env.step(${pythonAction(action)})`),
    '    print(result.reward, result.observation.info["score"])',
  ].join("\n");
}
