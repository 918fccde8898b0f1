// The episode so far as calls that can be pasted into a shell or a script.

import { base, hasKey } from "./api.js";

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function asCurl(taskId, actions) {
  const auth = hasKey() ? ' -H "Authorization: Bearer $PATCHBENCH_API_KEY"' : "";
  const post = (route, body) =>
    `curl -s ${quote(`${base}/${route}`)}${auth} \\\n  -d ${quote(JSON.stringify(body))}`;
  const episode_id = "my-episode";
  const steps = actions.map((action) => post("step", { episode_id, action }));
  return [post("reset", { episode_id, task_id: taskId }), ...steps].join("\n\n");
}

// A JSON string is also a Python string.
const literal = JSON.stringify;

function pythonAction(action) {
  if (action.give_up) return "PatchBenchAction(give_up=True)";
  const file = ([path, text]) => {
    const lines = (text.match(/[^\n]*\n|[^\n]+/g) ?? [""]).map((line) => `            ${literal(line)}\n`);
    return `        ${literal(path)}: (\n${lines.join("")}        ),\n`;
  };
  return `PatchBenchAction(files={\n${Object.entries(action.files).map(file).join("")}    })`;
}

export function asPython(taskId, actions) {
  return [
    "from patchbench import PatchBenchAction, PatchBenchClient",
    "",
    `with PatchBenchClient(${literal(base)}) as env:${hasKey() ? "  # reads PATCHBENCH_API_KEY" : ""}`,
    `    result = env.reset(task_id=${literal(taskId)})`,
    ...actions.map((action) => `    result = env.step(${pythonAction(action)})`),
    '    print(result.reward, result.observation.info["score"])',
  ].join("\n");
}
