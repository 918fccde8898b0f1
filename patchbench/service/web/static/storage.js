// Keeps a visitor's work in the browser. A tab has its own episodes, which survive a reload. The
// code alone is also kept beyond the tab, so that a later visit finds it.

import { base } from "./api.js";

const keyOf = (taskId) => `patchbench ${base} v1 ${taskId}`;

// A browser may refuse storage altogether, as in a third party's frame, or run out of it.
function read(area, taskId) {
  try {
    return JSON.parse(window[area].getItem(keyOf(taskId)));
  } catch {
    return null;
  }
}

function store(area, taskId, value) {
  try {
    window[area].removeItem(keyOf(taskId)); // Better no copy than a stale one.
    if (value) window[area].setItem(keyOf(taskId), JSON.stringify(value));
  } catch {
    // `isKept` tells, and then the page asks before it is left.
  }
}

export const keptEpisode = (taskId) => read("sessionStorage", taskId);
export const keptWork = (taskId) => read("localStorage", taskId);
export const keepEpisode = (taskId, episode) => store("sessionStorage", taskId, episode);
export const keepWork = (taskId, work) => store("localStorage", taskId, work.length ? work : null);

// False if the browser refused the work, or another tab has since kept its own for that task.
export const isKept = (taskId, work) =>
  !work.length || JSON.stringify(keptWork(taskId)) === JSON.stringify(work);
