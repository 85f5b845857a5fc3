"use strict";

const PHASES = {
  searching: "Looking for the rows",
  ready: "Ready",
  playing: "In play",
  stalled: "Nobody can move",
  slapping: "Slap a pile",
  between_deals: "Between deals",
  over: "Game over",
};
const FRESH_S = 4; // how long a call fills the banner with its colour
const CLIPS_KEPT = 50;

let state = null;
let calls = [];
let replaying = null;
let wakeLock = null;
const clips = new Map();
const picture = new CameraPicture($("#picture"));
const replay = new Replay($("#replay"));
const diagram = new Diagram($("#diagram"), {
  card: correctCard,
  count: (player) => correctCount(player, state.names[player], state.table.cards[player]),
});

function setText(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

function showBanner(text, tone = "plain", age = "") {
  setText("#call", text);
  $("#call").className = text.length > 70 ? "very-long" : text.length > 28 ? "long" : "";
  $("#banner").className = age;
  $("#banner").dataset.tone = tone;
}

function drawBanner() {
  const { caption, paused, trouble, table } = state;
  if (paused) return showBanner("Paused");
  // A busy computer still makes some calls, and with the sound off this is where they are seen.
  const isNews = caption?.age_s < FRESH_S && !caption.text.includes(trouble);
  if (trouble && !isNews) return showBanner(trouble, "fault");
  if (!caption) return showBanner(table.phase === "searching" ? "Deal both rows" : PHASES[table.phase]);
  showBanner(caption.text, caption.tone, caption.age_s < FRESH_S || table.phase === "over" ? "fresh" : "stale");
}

function drawCalls() {
  const focused = document.activeElement.id;
  $("#no-calls").hidden = calls.length > 0;
  $("#replay-latest").hidden = calls.length === 0;
  $("#calls").replaceChildren(...calls.toReversed().map((call) => {
    const item = el("li", { className: call.overruled ? "overruled" : "" },
      el("button", { id: `call-${call.id}`, onclick: () => showReplay(call) },
        el("span", { className: "sign", ariaHidden: true }),
        el("b", {}, call.overruled ? "Overruled" : call.title),
        el("time", {}, call.clock),
        el("span", { className: "text" }, call.text)));
    item.dataset.tone = call.overruled ? "plain" : call.tone;
    return item;
  }));
  if (focused.startsWith("call-")) document.getElementById(focused).focus();
}

function drawSuggestion() {
  const rules = state.suggested_rules;
  $("#suggested-rules").hidden = !rules;
  if (rules) setText("#suggested-rules", `Play with ${rules.join(" and ") || "the standard rules"}`);
}

function draw() {
  setText("#phase", state.paused ? "Paused" : state.table.held ? "Start on hold" : PHASES[state.table.phase]);
  setText("#source", state.fps ? `${state.source} · ${Math.round(state.fps)} frames a second` : state.source);
  $("#recording").hidden = !state.recording;
  $("#hold").ariaPressed = state.table.held;
  $("#pause").ariaPressed = state.paused;
  $("#mute").ariaPressed = state.muted;
  picture.marks = state.paused || state.trouble ? [] : state.marks;
  showAdvice($("#advice"), state.advice);
  diagram.draw(state.table, state.names);
  drawBanner();
  drawSuggestion();
  if (replaying && calls.at(-1).id > replaying.newest) setText("#meanwhile", `Since then: ${$("#call").textContent}`);
}

/** The tab keeps the latest clips, so replays start at once and outlast the game. */
function clipOf(call) {
  if (!clips.has(call.id)) clips.set(call.id, ask(`clip/${call.id}`));
  if (clips.size > CLIPS_KEPT) clips.delete([...clips.keys()].find((id) => id !== call.id));
  return clips.get(call.id);
}

async function showReplay(call) {
  const dialog = $("#replay-dialog");
  const shown = (replaying = { newest: calls.at(-1).id });
  setText("#replay-title", `${call.clock} · ${call.text}`);
  setText("#replay-wait", "Fetching the replay…");
  setText("#meanwhile", "");
  $("#replay-wait").hidden = false;
  $("#replay").hidden = true;
  $("#overrule").hidden = !call.can_overrule || !picture.running;
  $("#overrule").onclick = () => send(dialog, "overrule", { id: call.id });
  openDialog(dialog);
  dialog.querySelector("[data-close]").focus();
  const clip = await clipOf(call);
  if (replaying !== shown) return;
  if (clip.error) return setText("#replay-wait", clip.error);
  $("#replay-wait").hidden = true;
  $("#replay").hidden = false;
  replay.show(clip);
  replay.toggle.focus();
}

function showStopped() {
  picture.running = false;
  document.onvisibilitychange = null;
  wakeLock?.release();
  setText("#phase", "The referee has stopped");
  $("#recording").hidden = $("#followed").hidden = $("#overrule").hidden = $(".table .hint").hidden = true;
  for (const button of document.querySelectorAll("nav button, #first-set-up, #suggested-rules, #diagram button")) button.disabled = true;
  if (state?.table.phase !== "over") showBanner("The referee has stopped");
}

async function follow() {
  for (let version = -1; ; await sleep(document.hidden ? 1000 : 100)) {
    const answer = await ask(`state?calls=${version}`);
    if (answer.gone) return showStopped();
    state = answer;
    if (state.calls) {
      ({ calls, calls_version: version } = state);
      drawCalls();
      calls.slice(-3).forEach(clipOf);
    }
    draw();
    if (state.ended) return showStopped();
  }
}

$("#hold").onclick = () => ask("hold", { on: !state.table.held });
$("#pause").onclick = () => ask("pause", { on: !state.paused });
$("#mute").onclick = () => ask("mute", { on: !state.muted });
$("#suggested-rules").onclick = () => ask("rules", { rules: state.suggested_rules });
$("#new-game").onclick = confirmNewGame;
$("#set-up").onclick = $("#first-set-up").onclick = setUp;
$("#replay-latest").onclick = () => calls.length && showReplay(calls.at(-1));
$("#replay-dialog").onclose = () => {
  if ($("#replay-dialog").open) return;
  replaying = null;
  replay.stop();
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (replaying && step && !$("#replay").hidden && !event.target.matches("input, select")) {
    event.preventDefault();
    replay.step(step);
  } else if (state && !$("dialog[open]") && !event.repeat && /^[a-z]$/i.test(event.key)) {
    const button = $(`[aria-keyshortcuts=${event.key.toUpperCase()}]`);
    if (button) event.preventDefault();
    button?.click();
  }
});

// Nobody touches the laptop during a game. The browser drops the lock when the tab is hidden, and may refuse it.
const stayAwake = () => navigator.wakeLock?.request("screen").then((lock) => (wakeLock = lock), () => {});
document.onvisibilitychange = stayAwake;
stayAwake();

follow();
