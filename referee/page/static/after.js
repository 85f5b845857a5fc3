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
  save.hidden = save.disabled = false;
  onSubmit(dialog, async () => {
    save.disabled = true;
    const { error, path, name } = await ask("mistake", { ...about, said: form.said.value, missed: form.missed.value || null, player: form.player.value || null });
    dialog.querySelector(".error").textContent = error ?? "";
    save.disabled = false;
    if (error) return;
    $("#mistake-saved code").textContent = path;
    $("#mistake-saved a").href = `mistake/${name}`;
    $("#mistake-saved").hidden = false;
    save.hidden = true;
  });
  openDialog(dialog);
}
