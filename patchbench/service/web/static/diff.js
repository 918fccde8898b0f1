// A unified diff of two texts, by longest common subsequence of lines.

const CONTEXT = 3;
const MAX_CELLS = 4_000_000; // Past this, the changed stretch is shown as replaced whole.

const lines = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function align(a, b) {
  const width = b.length + 1;
  const small = a.length * b.length <= MAX_CELLS;
  const common = new Uint16Array(small ? (a.length + 1) * width : 0);
  const at = (i, j) => common[i * width + j] ?? 0;
  for (let i = a.length - 1; small && i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i * width + j] =
        a[i] === b[j] ? at(i + 1, j + 1) + 1 : Math.max(at(i + 1, j), at(i, j + 1));
    }
  }
  const rows = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) {
      rows.push(` ${a[i++]}`);
      j++;
    } else if (i < a.length && (j === b.length || at(i + 1, j) >= at(i, j + 1))) {
      rows.push(`-${a[i++]}`);
    } else {
      rows.push(`+${b[j++]}`);
    }
  }
  return rows;
}

function compare(a, b) {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const same = (part) => part.map((line) => ` ${line}`);
  const middle = align(a.slice(head, a.length - tail), b.slice(head, b.length - tail));
  return [...same(a.slice(0, head)), ...middle, ...same(a.slice(a.length - tail))];
}

// The lines of `after`, counted from 1, that are new or that follow removed ones.
export function changedLines(before, after) {
  const numbers = new Set();
  let number = 1;
  for (const row of before === after ? [] : compare(lines(before), lines(after))) {
    if (row[0] !== " ") numbers.add(number);
    if (row[0] !== "-") number++;
  }
  return [...numbers];
}

// A text is null where the file does not exist.
export function unifiedDiff(path, before, after) {
  if (before === after) return "";
  const rows = compare(lines(before ?? ""), lines(after ?? ""));
  const hunks = [];
  rows.forEach((row, index) => {
    if (row[0] === " ") return;
    if (hunks.length && index - CONTEXT <= hunks.at(-1).end) hunks.at(-1).end = index + CONTEXT + 1;
    else hunks.push({ start: Math.max(0, index - CONTEXT), end: index + CONTEXT + 1 });
  });
  const range = ({ start, end }, without) => {
    const count = (part) => part.filter((row) => row[0] !== without).length;
    const size = count(rows.slice(start, end));
    return `${count(rows.slice(0, start)) + (size ? 1 : 0)},${size}`;
  };
  const ended = (row) => (row.endsWith("\n") ? row : `${row}\n\\ No newline at end of file\n`);
  const text = (hunk) =>
    `@@ -${range(hunk, "+")} +${range(hunk, "-")} @@\n` +
    rows.slice(hunk.start, hunk.end).map(ended).join("");
  const name = (side, content) => (content === null ? "/dev/null" : `${side}/${path}`);
  return `--- ${name("a", before)}\n+++ ${name("b", after)}\n${hunks.map(text).join("")}`;
}
