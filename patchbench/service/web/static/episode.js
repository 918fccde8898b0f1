// One visitor's episode on one task. The server has the truth, and `sync` catches up with it after
// whatever happened: an action, a reload, a lost answer, or a server that forgot the episode.

import { call, Refused } from "./api.js";
import { Files } from "./files.js";
import { isKept, keepEpisode, keepWork, keptEpisode, keptWork } from "./storage.js";

const COMMANDS_KEPT = 100;
const GONE = [404, 409];
const NOT_APPLIED = ["bad_edit", "invalid_python", "grader_error"];
const EDIT_BYTES = 900_000; // under the server's limit on a request

const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).reduce((id, n) => id + n.toString(36), "");
const isGone = (error) => error instanceof Refused && GONE.includes(error.status);
const summary = ({ step_number, reward, test_output, info }) => ({ step_number, reward, test_output, info });

export const isFree = (action) => "bash" in action || action.grade === false;

// Ungraded edits that write these [path, text] pairs: one, unless they are too much for a request.
export function writing(texts) {
  const batches = [];
  let room = 0;
  for (const entry of texts) {
    const size = new Blob([JSON.stringify(entry)]).size;
    if (size > room) {
      batches.push([]);
      room = EDIT_BYTES;
    }
    batches.at(-1).push(entry);
    room -= size;
  }
  return batches.map((batch) => ({ files: Object.fromEntries(batch), grade: false }));
}

export class Episode {
  news = ""; // what the visitor should know about something that the page did unasked
  overview = null;
  behind = true; // whether the server may know more than the page
  #workKept;

  constructor(taskId, onSend) {
    const kept = keptEpisode(taskId);
    this.taskId = taskId;
    this.onSend = onSend;
    this.id = kept?.id ?? `web-${randomId()}`;
    this.log = kept?.log ?? null; // null until the server has begun the episode
    this.shown = kept?.shown;
    this.#setFiles(kept?.files ?? keptWork(taskId) ?? []);
    this.#workKept = JSON.stringify(this.files.work());
    if (!kept && this.files.work().length) this.news = "Your code from an earlier visit is back. Restart can discard it.";
  }

  #look = (route, more) => call(`${route}?${new URLSearchParams({ episode_id: this.id, ...more })}`);

  #setFiles(kept) {
    this.files = new Files((path) => this.#look("web/file", { path }), kept);
  }

  // Only a change of this tab's own is kept beyond it, or an idle tab would undo another's work.
  keep() {
    if (!this.overview) return;
    const { id, log, shown, files } = this;
    keepEpisode(this.taskId, { id, log, shown, files });
    const work = files.work();
    if (JSON.stringify(work) !== this.#workKept) keepWork(this.taskId, work);
    this.#workKept = JSON.stringify(work);
  }

  isKept = () => isKept(this.taskId, this.files.work());
  interrupt = () => call("web/interrupt", { episode_id: this.id });
  progress = async () => (await this.#look("state")).progress;

  edit(path, text) {
    this.files.edit(path, text);
    if (this.log) this.log.revision++;
  }

  async #begin() {
    const { observation } = await call("reset", { episode_id: this.id, task_id: this.taskId });
    this.log = {
      maxSteps: observation.max_steps,
      step: 0,
      end: null,
      verdicts: [summary(observation)], // the reset's, then one for each action that was not free
      actions: [],
      commands: [],
      pending: null, // the request that has been sent and not answered
      revision: 0, // counts whatever may have changed the files
      submitted: null, // the revision that was last graded
      failing: [],
      failedBefore: null, // `failing`, as it was before the last verdict
    };
  }

  #startOver(keepCode) {
    this.#setFiles(keepCode ? this.files.work() : []);
    this.log = null;
  }

  // The server's overview, or null if its episode is not the one that this page played.
  async #resume() {
    try {
      // A command that nobody waits for is ended, so ask for its answer before anything else.
      if (this.log.pending && isFree(this.log.pending.action)) await this.#send();
      // The overview waits for an action under way, so one that it does not name never arrived.
      const overview = await this.#look("web/episode");
      if (this.log.pending?.request_id === overview.last_request_id) await this.#send();
      else if (this.log.pending) this.news = "The server did not carry out your last action, so it cost nothing. Try it again.";
      this.log.pending = null;
      return overview.step_number === this.log.step ? overview : null;
    } catch (error) {
      if (isGone(error)) return null;
      throw error;
    }
  }

  async sync() {
    this.behind = true;
    let overview = this.log && (await this.#resume());
    if (this.log && !overview) {
      this.news = "That episode is gone from the server, or was played elsewhere, so a new one began with your code.";
      this.id = `web-${randomId()}`;
      this.#startOver(true);
    }
    if (!overview) {
      await this.#begin();
      overview = await this.#look("web/episode");
    }
    await this.files.follow(overview);
    this.log.failing = overview.tests.filter((test) => !test.passed).map((test) => test.name);
    this.overview = overview;
    this.behind = false;
  }

  restart(keepCode) {
    this.#startOver(keepCode);
    return this.sync();
  }

  async #play(action) {
    this.log.pending = { action, request_id: randomId(), revision: this.log.revision };
    this.keep();
    this.onSend();
    return this.#send();
  }

  async #send() {
    const { log } = this;
    const { action, request_id, revision } = log.pending;
    const { observation } = await call("step", { episode_id: this.id, request_id, action }).catch((error) => {
      if (error instanceof Refused) log.pending = null;
      throw error;
    });
    const { status, end, exit_code } = observation.info;
    Object.assign(log, { pending: null, step: observation.step_number, end });
    if (action.files && !NOT_APPLIED.includes(status)) this.files.accepted(action.files);
    if (status !== "grader_error") log.actions.push(action);
    if ("bash" in action) {
      const command = { id: request_id, line: action.bash, output: observation.test_output, exit_code };
      log.commands = [...log.commands, command].slice(-COMMANDS_KEPT);
      log.revision++;
    } else if (!isFree(action)) {
      log.verdicts.push(summary(observation));
      log.failedBefore = log.failing;
      if (status !== "grader_error") log.submitted = revision;
    }
    return observation;
  }

  // Plays what `plan` gives, again from the start if the server turns out to have lost the episode.
  async #carryOut(plan) {
    const playAll = async () => {
      for (const action of this.log.end ? [] : plan()) {
        if (this.log.end) return;
        const { info, test_output } = await this.#play(action);
        if (action.grade === false && NOT_APPLIED.includes(info.status)) throw new Error(test_output);
      }
    };
    if (this.behind) await this.sync();
    this.behind = true;
    await playAll().catch(async (error) => {
      if (!isGone(error)) throw error;
      await this.sync();
      await playAll();
    });
    await this.sync();
  }

  // The actions that would grade the files as they stand. Drafts of sources alone make one patch.
  submission() {
    if (this.log.submitted === this.log.revision) return [];
    const drafts = this.files.drafts();
    const isSource = ([path, text]) => text !== null && this.files.state(path) === "edited" && !this.files.isProtected(path);
    const edits = writing(drafts);
    if (edits.length === 1 && drafts.every(isSource) && !this.log.actions.some(isFree)) {
      return [{ files: edits[0].files }];
    }
    return [...edits, { submit: true }];
  }

  submit() {
    return this.#carryOut(() => {
      const actions = this.submission();
      if (!actions.length) this.news = "Nothing has changed since you submitted, so no step was spent.";
      return actions;
    });
  }

  run = (line) => this.#carryOut(() => [...writing(this.files.drafts()), { bash: line }]);
  giveUp = () => this.#carryOut(() => [{ give_up: true }]);
}
