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

function drawGames() {
  byId("more").hidden = shownGames >= past.games.length;
  byId("games").replaceChildren(...past.games.slice(0, shownGames).map((game) => {
    const href = `history-report?id=${encodeURIComponent(game.id)}`;
    const facts = [dates.format(new Date(game.date)), count(game.deals, "deal"), game.length];
    return el("li", {},
      el("p", { className: "what" }, el("b", {}, resultOf(game)), el("span", { className: "hint" }, facts.join(" · "))),
      el("div", { className: "buttons" },
        el("a", { className: "button", href }, "Report"),
        el("a", { className: "button", href: `${href}&save`, title: "Save the report as one file" }, "Save"),
        el("button", { onclick: () => rename(game) }, "Names"),
        el("button", { onclick: () => remove(game) }, "Delete")));
  }));
}

function drawScores() {
  byId("scores").replaceChildren(...past.scores.map(({ names, wins, draws, unfinished }) => {
    const share = el("span");
    share.style.width = `${100 * (wins[0] / (wins[0] + wins[1]) || 0.5)}%`;
    const others = [draws && count(draws, "draw"), unfinished && `${unfinished} unfinished`].filter(Boolean);
    return el("li", {},
      el("bdi", {}, names[0]), el("b", {}, wins.join(" – ")), el("bdi", {}, names[1]),
      el("div", { className: "bar" }, share), el("p", { className: "hint" }, others.join(", ")));
  }));
}

function drawTrends() {
  const career = past.careers[byId("career").selectedIndex];
  byId("trends").replaceChildren(...career.trends.map(trendChart));
  byId("key").textContent = `${career.name} has won ${career.wins} of ${count(career.games, "game")}. ` +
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
  byId("career").replaceChildren(...past.careers.map(({ name }) => el("option", { value: name, selected: name === chosen }, name)));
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
