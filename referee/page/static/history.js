"use strict";

const GAMES_AT_A_TIME = 50;
const byId = (id) => document.getElementById(id);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

let past = null;
let shownGames = GAMES_AT_A_TIME;

async function askHistory(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return fetch(path, sent).then((answer) => answer.json()).catch(() => ({ error: "The referee has stopped." }));
}

function resultOf({ names, winner, finished }) {
  if (winner) return `${names[winner]} beat ${names[winner === "A" ? "B" : "A"]}`;
  return finished ? `${names.A} and ${names.B} drew` : `${names.A} and ${names.B}, unfinished`;
}

function openForm(id, path, body) {
  const dialog = byId(id);
  dialog.querySelector(".error").textContent = "";
  dialog.querySelector("form").onsubmit = async (event) => {
    event.preventDefault();
    const { error } = await askHistory(path, body());
    dialog.querySelector(".error").textContent = error ?? "";
    if (error) return;
    dialog.close();
    load();
  };
  dialog.showModal();
}

function rename({ id, names }) {
  const { A, B } = byId("names-dialog").querySelector("form");
  [A.value, B.value] = [names.A, names.B];
  byId("swap").onclick = () => ([A.value, B.value] = [B.value, A.value]);
  openForm("names-dialog", "history-rename", () => ({ id, A: A.value, B: B.value }));
}

function remove(game) {
  byId("doomed").textContent = `${resultOf(game)}, ${dates.format(new Date(game.date))}`;
  openForm("delete-dialog", "history-delete", () => ({ id: game.id }));
}

const reportOf = ({ id }) => `history-report?id=${encodeURIComponent(id)}`;

function inBrief(result, first) {
  const facts = [first, result.rules, result.deals && count(result.deals, "deal"), result.length].filter(Boolean);
  return el("p", { className: "what" }, el("b", {}, resultOf(result)), el("span", { className: "hint" }, facts.join(" · ")));
}

async function choose({ id }) {
  const { error } = await askHistory("history-choose", { id });
  await load();
  if (error) byId("trouble").textContent = error;
}

/** The results that a game was given at other times, which do not count. */
function otherResults({ others }) {
  const items = others.map((result) => el("div", { className: "other" },
    inBrief(result, result.source),
    el("div", { className: "buttons" },
      el("a", { className: "button", href: reportOf(result) }, "Its report"),
      el("button", { onclick: () => choose(result) }, "Use this result"))));
  return others.length ? [el("details", {}, el("summary", {}, count(others.length, "other result")), ...items)] : [];
}

function drawGames() {
  byId("more").hidden = shownGames >= past.games.length;
  byId("games").replaceChildren(...past.games.slice(0, shownGames).map((game) =>
    el("li", {},
      inBrief(game, dates.format(new Date(game.date))),
      el("div", { className: "buttons" },
        el("a", { className: "button", href: reportOf(game) }, "Report"),
        el("a", { className: "button", href: `${reportOf(game)}&save`, title: "Save the report as one file" }, "Save"),
        el("button", { onclick: () => rename(game) }, "Names"),
        el("button", { onclick: () => remove(game) }, "Delete")),
      ...otherResults(game))));
}

function drawScores() {
  byId("scores").replaceChildren(...past.scores.map(({ kind, names, wins, draws, unfinished }) => {
    const share = el("span");
    share.style.width = `${100 * (wins[0] / (wins[0] + wins[1]) || 0.5)}%`;
    const others = [kind !== "Spit" && kind, draws && count(draws, "draw"), unfinished && `${unfinished} unfinished`].filter(Boolean);
    return el("li", {},
      el("bdi", {}, names[0]), el("b", {}, wins.join(" – ")), el("bdi", {}, names[1]),
      el("div", { className: "bar" }, share), el("p", { className: "hint" }, others.join(", ")));
  }));
}

function drawTrends() {
  const career = past.careers[byId("career").selectedIndex];
  byId("trends").replaceChildren(...career.trends.map(trendChart));
  byId("key").textContent = `${career.name} has ${career.record}. ` +
    `Each dot is a game, the latest on the right. The line and the figure are the average of the last ${past.recent}.`;
}

async function load() {
  const answer = await askHistory("history.json");
  byId("trouble").textContent = answer.error ?? "";
  if (answer.error) return;
  past = answer;
  byId("skipped").replaceChildren(...past.skipped.map((why) => el("li", {}, `Skipped: ${why}`)));
  byId("empty").hidden = past.games.length > 0;
  byId("played").hidden = byId("export").hidden = past.games.length === 0;
  if (!past.games.length) return;
  const chosen = byId("career").value;
  byId("career").replaceChildren(...past.careers.map(({ name, kind }) => {
    const value = kind === "Spit" ? name : `${name}, at ${kind}`;
    return el("option", { value, selected: value === chosen }, value);
  }));
  drawScores();
  drawTrends();
  drawGames();
}

byId("career").onchange = drawTrends;
byId("more").onclick = () => {
  shownGames += GAMES_AT_A_TIME;
  drawGames();
};
for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
document.onvisibilitychange = () => document.hidden || load(); // a game may have ended in the other tab
load();
