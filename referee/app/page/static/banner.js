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

function phaseWords({ table, rules, paused }) {
  if (paused) return "Paused";
  if (table.held) return "Start on hold";
  return table.phase === "searching" && rules.is_speed ? "Looking for the piles" : PHASES[table.phase];
}

let drawnBanner = null;
function showBanner(banner) {
  const words = $("#banner .words");
  if (drawnBanner === JSON.stringify([banner, words.offsetWidth])) return;
  const { text, tone = "plain", age = "", why = null, score = [] } = banner;
  setText("#call", text);
  $("#why").replaceChildren(...(why ? [whyNot(why)] : []));
  for (const line of document.querySelectorAll(".score")) {
    line.replaceChildren(...score.flatMap(([name, wins], place) => [place ? " · " : "This evening: ", el("bdi", {}, name), `\u00a0${wins}`]));
  }
  $("#banner").className = age;
  $("#banner").dataset.tone = tone;
  // The largest type that does not push the rest of the page down.
  const room = 6.6 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const size of ["", "long", "very-long"]) {
    $("#call").className = size;
    if (words.offsetHeight <= room) break;
  }
  drawnBanner = JSON.stringify([banner, words.offsetWidth]);
}

function bannerFor(state) {
  const { caption, trouble, table, result } = state;
  if (result) return { text: result, tone: "result", age: "fresh", score: state.evening.toSorted((a, b) => b[1] - a[1]) };
  if (state.paused) return { text: "Paused" };
  // A busy computer still makes some calls, and with the sound off this is where they are seen.
  if (trouble && !(caption?.is_fresh && !caption.is_notice)) return { text: trouble, tone: "fault" };
  if (caption) return { ...caption, age: caption.is_fresh ? "fresh" : "stale" };
  if (table.phase === "ready" && table.held) return { text: phaseWords(state) };
  if (table.phase !== "searching") return { text: PHASES[table.phase] };
  return { text: state.is_demo ? "Watch me referee a deal" : state.rules.is_speed ? "Deal for Speed" : "Deal both rows" };
}
