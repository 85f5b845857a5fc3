"use strict";

const RESULT_IN_VIEW_MS = 3000; // the winner's name stays this long before the report takes its place

/** The report of the latest game. It lies under the page, which scrolls to it and back by itself. */
class ReportView {
  #wanted = null;
  #timer = null;

  constructor(section) {
    this.section = section;
    this.frame = section.querySelector("iframe");
    section.querySelector("button").onclick = () => scrollTo({ top: 0 });
  }

  /** Resolves once the report of a referee that has ended is safely in the tab. */
  async follow({ run, game, report, result, ended, demo_is_over }) {
    const wanted = report && (result || ended) ? `${run}-${game}-${report}` : null;
    if (wanted === this.#wanted && !(wanted && ended && this.#timer)) return;
    this.#wanted = wanted;
    clearTimeout(this.#timer);
    this.#timer = null;
    if (!wanted) return this.hide();
    if (ended) return this.show(this.section.hidden && !demo_is_over); // the demo stays on its result
    this.#timer = setTimeout(() => this.show(this.section.hidden), RESULT_IN_VIEW_MS);
  }

  async show(scroll = true) {
    this.#timer = null;
    if (connected) {
      const loaded = new Promise((done) => (this.frame.onload = done));
      this.frame.contentWindow.location.replace("report");
      await Promise.race([loaded, sleep(10_000)]);
    }
    this.section.hidden = false;
    if (scroll) this.section.scrollIntoView();
  }

  hide() {
    if (this.section.hidden) return;
    this.section.hidden = true;
    scrollTo({ top: 0 });
  }
}

const nextPlayers = new PlayerPicker($("#players-dialog .players"));

/** Where the winner stays on, the other seat is offered to whoever has waited longest this evening. */
async function chooseNextPlayers({ names, evening }, winner = null) {
  const dialog = $("#players-dialog");
  const offer = await ask("players");
  if (offer.error || dialog.open) return;
  const [waiting = ""] = evening.map(([name]) => name).filter((name) => offer.past.includes(name) && !Object.values(names).includes(name));
  if (winner) offer.names[otherSeat(winner)] = waiting;
  $("#players-title").textContent = winner ? `Who plays ${names[winner]}?` : "Who is playing?";
  nextPlayers.show(offer, winner);
  onSubmit(dialog, () => send(dialog, "next-game", { names: nextPlayers.names }));
  openDialog(dialog);
}

// The same choices are in the banner and over the report, as the page moves from one to the other.
for (const group of document.querySelectorAll(".next")) {
  group.append(
    el("button", { className: "primary", onclick: () => press("next-game", { names: state.names }) }, "Play again"),
    el("button", { onclick: () => chooseNextPlayers(state, state.table.winner) }, "Winner stays on"),
    el("button", { onclick: () => chooseNextPlayers(state) }, "Other players"));
}

function drawNextGame({ result, ended, camera_has_failed, table }) {
  for (const group of document.querySelectorAll(".next")) {
    group.hidden = !result || ended || camera_has_failed;
    group.children[1].hidden = !table.winner;
  }
}

/** `about` is `{ call }` for a wrong call, or `{ t }` for the ten seconds up to then. The report calls this too. */
function saveMistake(about, title) {
  const dialog = $("#mistake-dialog");
  const form = dialog.querySelector("form");
  const save = form.querySelector(".primary");
  form.reset();
  for (const option of form.player.options) if (option.value) option.text = state.names[option.value];
  $("#mistake-about").textContent = title;
  $("#mistake-kind").hidden = "call" in about;
  $("#mistake-saved").hidden = true;
  save.hidden = false;
  onSubmit(dialog, async () => {
    const { error, path, name } = await ask("mistake", { ...about, said: form.said.value, missed: form.missed.value || null, player: form.player.value || null });
    showError(dialog.querySelector(".error"), error);
    if (error) return;
    $("#mistake-saved code").textContent = path;
    $("#mistake-saved a").href = `mistake/${name}`;
    $("#mistake-saved").hidden = false;
    save.hidden = true;
  });
  openDialog(dialog);
}
