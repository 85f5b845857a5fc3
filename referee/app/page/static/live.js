"use strict";

let state = null;
let replaying = null;
let stopped = false;
const book = new CallList($("#calls"), showReplay);
const picture = new CameraPicture($("#picture"));
const report = new ReportView($("#report"));
const replay = new Replay($("#replay"));
const diagram = new Diagram($("#diagram"), {
  card: correctCard,
  count: (player) => correctCount(player, state.names[player], state.table.cards[player]),
});

let drawnRules = null;
function drawRules() {
  if (drawnRules === JSON.stringify(state.rules)) return;
  drawnRules = JSON.stringify(state.rules);
  const { is_speed, in_force, noticed, suggested, calls_off } = state.rules;
  for (const part of document.querySelectorAll("[data-game]")) part.hidden = (part.dataset.game === "speed") !== is_speed;
  setText("#in-force span", in_force.join(" · ") || "Standard Spit");
  setText("#calls-off span", calls_off.join(" · "));
  $("#calls-off").hidden = !calls_off.length;
  $("#noticed").replaceChildren(...noticed.map(([rule, words]) =>
    el("li", {},
      el("span", {}, el("small", {}, "You play it this way, so I allow it"), words),
      el("button", { className: "primary", onclick: () => press("keep-rule", { rule }) }, "Keep this rule"))));
  $("#suggested-rules").hidden = !suggested;
  if (suggested) setText("#suggested-rules", suggested.words);
}

/** For a button that has no dialog to show a refusal in. */
async function press(path, body) {
  const answer = await ask(path, body);
  showError($("#refusal"), answer.error);
  if (answer.error) setTimeout(() => setText("#refusal", ""), 10_000);
  return answer;
}

function draw() {
  setText("#phase", phaseWords(state));
  setText("#source", state.fps ? `${state.source} · ${Math.round(state.fps)} frames a second` : state.source);
  $("#recording").hidden = !state.recording;
  $("#hold").ariaPressed = state.table.held;
  $("#pause").ariaPressed = state.paused;
  $("#mute").ariaPressed = state.muted;
  picture.marks = state.paused || state.trouble ? [] : state.marks;
  picture.area = state.area;
  picture.names = state.names;
  $("#give-counts").hidden = $("#swap-names").hidden = !state.is_before_the_spit || state.is_demo;
  $("#no-calls").hidden = book.calls.length > 0 || state.is_demo;
  $("#replay-latest").hidden = book.calls.length === 0;
  $("#show-report").hidden = !state.report;
  $("#teach").hidden = !state.offers_teaching || state.is_demo || state.ended;
  $("#deck-in-use").hidden = !state.deck;
  setText("#deck-in-use span", state.deck ?? "");
  const invitation = "Now play your own game: start Spit Referee with no command, and choose Play.";
  showAdvice($("#advice"), !state.demo_is_over ? state.advice : state.has_start_page ? [] : [invitation]);
  diagram.draw(state.rules.is_speed ? { ...state.table, rows: { A: [], B: [] } } : state.table, state.names);
  drawNextGame(state);
  drawWaysOut(state);
  drawRules();
  showBanner(bannerFor(state));
  if (replaying && book.calls.length > replaying.known) setText("#meanwhile", `Since then: ${$("#call").textContent}`);
}

async function showReplay(call) {
  const dialog = $("#replay-dialog");
  const shown = (replaying = { known: book.calls.length });
  setText("#replay-title", `${call.clock} · ${call.text}`);
  setText("#replay-wait", "Fetching the replay…");
  setText("#meanwhile", "");
  $("#replay-wait").hidden = false;
  $("#replay").hidden = true;
  $("#overrule").hidden = !call.can_overrule || !connected;
  $("#overrule").onclick = () => send(dialog, "overrule", { id: call.id });
  $("#reinstate").hidden = !call.can_reinstate || !connected;
  $("#reinstate").onclick = () => send(dialog, "overrule", { id: call.id, undo: true });
  $("#save-mistake").hidden = call.run !== state.run || !connected;
  $("#save-mistake").onclick = () => saveMistake({ call: call.name }, $("#replay-title").textContent);
  openDialog(dialog);
  dialog.querySelector("[data-close]").focus();
  const clip = await book.replayOf(call);
  if (replaying !== shown) return;
  if (clip.error) return setText("#replay-wait", clip.error);
  $("#replay-wait").hidden = true;
  $("#replay").hidden = false;
  replay.show(clip);
  replay.toggle.focus();
}

function setStopped(isStopped) {
  stopped = isStopped;
  $("#followed").hidden = $(".table .hint").hidden = stopped;
  $("#history").hidden = $("#report a").hidden = $("#finish").disabled = stopped && !connected;
  for (const part of document.querySelectorAll("nav button:not(#finish), #first-set-up, #suggested-rules, #last-seconds")) part.disabled = stopped;
  $("#diagram").inert = $("#noticed").inert = stopped;
  stayAwake(!stopped);
  if (!stopped) return;
  for (const group of document.querySelectorAll(".next")) group.hidden = true;
  setText("#phase", state?.demo_is_over ? "That was the demo" : "The referee has stopped");
  $("#recording").hidden = $("#overrule").hidden = $("#reinstate").hidden = $("#save-mistake").hidden = true;
  if (!state?.result && !state?.demo_is_over) showBanner({ text: "The referee has stopped" });
}

async function follow() {
  for (let version = ""; ; await sleep(document.hidden ? 500 : 100)) {
    const answer = await ask(`state?calls=${version}`);
    if (answer.gone) {
      await reconnect(() => setStopped(true));
      continue;
    }
    if (answer.left) return isLeaving || location.replace("../#ended");
    if (stopped) setStopped(false);
    if (answer.run !== state?.run) $("#overrule").hidden = $("#reinstate").hidden = true; // an open replay is of the run before
    state = answer;
    if (state.calls) {
      version = state.calls_version;
      book.update(state.run, state.game, state.calls);
    }
    draw();
    const fetched = book.fetchReplays();
    const reported = report.follow(state);
    if (state.ended) {
      await Promise.all([fetched, reported]);
      if (state.has_start_page) return setStopped(true);
      await reconnect(() => setStopped(true), state.run);
    }
  }
}

$("#show-guide").onclick = () => $("#guide-dialog").showModal();
for (const name of ["hold", "pause", "mute"]) $(`#${name}`).onclick = () => press(name, {});
$("#suggested-rules").onclick = () => press("rules", { rules: state.rules.suggested.rules });
$("#teach").onclick = async () => {
  if (!state.paused) await press("pause", {}); // a deck that is being laid out is no game
  location.assign("deck#paused");
};
$("#give-counts").onclick = () => giveCounts(state.names, state.table.cards);
$("#swap-names").onclick = () => press("players", { names: { A: typed(state.names.B), B: typed(state.names.A) } });
$("#new-game").onclick = () =>
  askFirst("Start a new game?", "The card counts start again. The game so far stays in your past games.", "Start a new game", () => ask("new-game", {}));
$("#set-up").onclick = $("#first-set-up").onclick = setUp;
$("#replay-latest").onclick = () => book.calls.length && showReplay(book.calls.at(-1));
$("#show-report").onclick = () => report.show();
$("#last-seconds").onclick = () => saveMistake({ t: state.t }, "The ten seconds before you pressed the button.");
$("#replay-dialog").onclose = () => {
  if ($("#replay-dialog").open) return;
  replaying = null;
  replay.stop();
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (replaying && step && !$("#replay").hidden && !event.target.matches("input, select, textarea")) {
    event.preventDefault();
    replay.step(step);
  } else if (state && !$("dialog[open]") && !event.repeat && /^[a-z]$/i.test(event.key)) {
    const button = $(`[aria-keyshortcuts=${event.key.toUpperCase()}]`);
    if (button) event.preventDefault();
    button?.click();
  }
});

stayAwake(true);
follow();
