"use strict";

const isBusy = ({ stage }) => stage !== "done";

/** The videos of every tab, each with its own report, and after them those that wait their turn in this one. */
class VideoList {
  failures = []; // of this tab's videos, until they have been seen
  #videos = [];
  #waiting = [];
  #own = new Map(); // each with what breaks off its upload
  #isSending = false;
  #rows = new Map();

  constructor(list) {
    this.list = list;
  }

  get hasWork() {
    return this.#isSending || this.#waiting.length > 0 || this.#videos.some(isBusy);
  }

  get needsThisTab() {
    return this.#isSending || this.#waiting.length > 0;
  }

  add(files, rules) {
    this.failures = [];
    this.#waiting.push(...files.map((file) => ({ id: crypto.randomUUID(), name: file.name, stage: "waiting", file, rules })));
  }

  dropWaiting() {
    this.#waiting = [];
    for (const upload of this.#own.values()) upload.abort();
  }

  update(videos) {
    this.#videos = videos;
    for (const { id, error } of videos) if (error && this.#own.delete(id)) this.failures.push(error);
    if (!this.#isSending && !videos.some(isBusy) && this.#waiting.length) this.#send(this.#waiting.shift());
    const shown = [...videos.filter(({ error }) => !error), ...this.#waiting];
    this.#rows = new Map(shown.map((video) => [video.id + video.stage, this.#rows.get(video.id + video.stage) ?? this.#row(video)]));
    const rows = [...this.#rows.values()];
    if (rows.length !== this.list.children.length || rows.some((row) => !row.isConnected)) this.list.replaceChildren(...rows);
    shown.forEach(({ stage, done }, place) => stage !== "done" && done != null && (rows[place].querySelector("progress").value = done));
  }

  async #send({ id, file, rules }) {
    this.#isSending = true;
    const { signal } = this.#own.set(id, new AbortController()).get(id);
    const query = new URLSearchParams([["id", id], ["name", file.name], ["changed", Math.floor(file.lastModified / 1000)], ...rules.map((rule) => ["rule", rule])]);
    const upload = () => request(`video?${query}`, { method: "PUT", body: file, signal }).then((answer) => answer.json());
    const error = (await ask("video-fits", { name: file.name, size_bytes: file.size })).error
      ?? (await upload().catch(() => (signal.aborted ? {} : { error: `${file.name} could not be read.` }))).error;
    if (error) this.failures.push(error);
    asked++; // a state from before now may not have this video
    this.#isSending = false;
  }

  #stop(id) {
    this.#waiting = this.#waiting.filter((video) => video.id !== id);
    this.#own.get(id)?.abort();
    ask("stop-video", { id });
  }

  #row({ id, name, stage, ids, words }) {
    const text = { waiting: `${name} waits its turn.`, reading: `Reading ${name}…`, refereeing: `Refereeing ${name}…`, done: `${name} is refereed. ${words}` };
    const report = (game, number) => el("a", { className: "button", href: `history-report?id=${encodeURIComponent(game)}`, target: "_blank" },
      ids.length > 1 ? `Report of game ${number + 1}` : "Open the report");
    return el("li", { className: "panel" }, el("span", {}, text[stage]), ...(stage === "done" ? ids.map(report)
      : [el("progress", { ariaLabel: "Progress", hidden: stage === "waiting" }), el("button", { onclick: () => this.#stop(id) }, "Stop")]));
  }
}

function takeVideos(onFiles) {
  $("#choose-video").onclick = () => $("#file").click();
  $("#file").onchange = () => {
    onFiles([...$("#file").files]);
    $("#file").value = "";
  };
  takeDrops(onFiles);
}
