"use strict";

/** Every call that this tab has heard of, with its replay, so that both outlast the referee and a restart. */
class CallList {
  calls = [];
  #clips = new Map(); // blobs, which the browser moves to disk when there are many
  #fetching = null;

  constructor(list, onChosen) {
    this.list = list;
    this.onChosen = onChosen;
  }

  /** `calls` are all those of this run of the referee. */
  update(run, game, calls) {
    const earlier = this.calls.filter((call) => call.run !== run).map((call) => ({ ...call, can_overrule: false, can_reinstate: false }));
    const latest = this.calls.at(-1)?.key;
    this.calls = [...earlier, ...calls.map((call) => ({ ...call, run, key: `${run}-${call.id}` }))];
    this.run = run;
    this.#draw(game);
    if (this.calls.at(-1)?.key !== latest) this.list.scrollTop = 0;
  }

  /** Fetches the replays that the tab lacks, newest first. */
  fetchReplays() {
    const lacking = () => this.calls.findLast((call) => call.run === this.run && call.has_replay && !this.#clips.has(call.key));
    const fetchAll = async () => {
      while (lacking()) await this.#clip(lacking());
    };
    return (this.#fetching ??= fetchAll().catch(() => {}).finally(() => (this.#fetching = null)));
  }

  async replayOf(call) {
    try {
      return JSON.parse(await (await this.#clip(call)).text());
    } catch {
      return connected && call.run === this.run ? GONE : { error: "The referee stopped before this replay was made." };
    }
  }

  async #clip(call) {
    if (this.#clips.has(call.key)) return this.#clips.get(call.key);
    const response = call.run === this.run && (await request(`clip/${call.id}`));
    if (!response.ok) throw new Error("No replay");
    const clip = await response.blob();
    if (call.has_replay) this.#clips.set(call.key, clip); // until then it may lack its last frames
    return clip;
  }

  #draw(game) {
    const focused = document.activeElement.id;
    let later = { run: this.run, game };
    this.list.replaceChildren(...this.calls.toReversed().flatMap((call) => {
      const item = el("li", { className: call.overruled ? "overruled" : "" },
        el("button", { id: `call-${call.key}`, onclick: () => this.onChosen(call) },
          el("span", { className: "sign", ariaHidden: true }),
          el("b", {}, call.overruled ? "Overruled" : call.title),
          el("time", {}, call.clock),
          el("span", { className: "text" }, call.text),
          ...(call.why ? [whyNot(call.why)] : [])));
      item.dataset.tone = call.overruled ? "plain" : call.tone;
      const sameGame = call.run === later.run && call.game === later.game;
      later = call;
      return sameGame ? [item] : [el("li", { className: "divider eyebrow" }, "Earlier game"), item];
    }));
    if (focused.startsWith("call-")) document.getElementById(focused).focus({ preventScroll: true });
  }
}
