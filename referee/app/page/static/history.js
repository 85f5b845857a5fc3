"use strict";

const GAMES_AT_A_TIME = 50;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const picker = new PlayerPicker($(".players"));
let past = null;
let shownGames = GAMES_AT_A_TIME;

function resultOf({ names, winner, finished }) {
  if (winner) return `${names[winner]} beat ${names[winner === "A" ? "B" : "A"]}`;
  return finished ? `${names.A} and ${names.B} drew` : `${names.A} and ${names.B}, unfinished`;
}

const when = ({ date }) => dates.format(new Date(date));
const sizeOf = ({ bytes }) => `${Math.ceil(bytes / 1e6)} MB`;
const recordingsOf = ({ game }) => past.recordings.filter(({ games }) => games.includes(game));

async function change(path, body) {
  const answer = await ask(path, body);
  await load();
  return answer;
}

function rename({ id, names }) {
  const dialog = $("#names-dialog");
  picker.show({ names: { A: typed(names.A), B: typed(names.B) }, past: past.players });
  onSubmit(dialog, async () => settle(dialog, await change("history-rename", { id, names: picker.names })));
  openDialog(dialog);
}

function remove(game) {
  const [own, shared] = [true, false].map((isOwn) => recordingsOf(game).some(({ games }) => (games.length === 1) === isOwn));
  const words = `${resultOf(game)}, ${when(game)}. Its report, its clips${own ? ", its recording" : ""} and any other results of it go too, and cannot be brought back.`;
  const kept = shared ? " A recording that shows another game too is kept." : "";
  askFirst("Delete this game?", words + kept, "Delete it", () => change("history-delete", { id: game.id }), true);
}

function removeRecording({ name, games }) {
  const words = `It cannot be brought back.${games.length ? ` The ${games.length > 1 ? `${games.length} games that it shows stay` : "game stays"} in the history.` : ""}`;
  $("#video-dialog").close();
  askFirst("Delete this recording?", words, "Delete it", () => change("history-delete-video", { name }), true);
}

/** From the start of `game`, if the recording shows others too. */
function watch(recording, game) {
  const href = `history-video?name=${encodeURIComponent(recording.name)}`;
  const start_s = recording.games.length > 1 ? Math.max(0, (new Date(game.date) - new Date(recording.date)) / 1000) : 0;
  $("#video-title").textContent = game ? `${resultOf(game)}, ${when(game)}` : when(recording);
  $("#video-dialog video").src = `${href}#t=${start_s}`;
  $("#video-dialog .hint").textContent = sizeOf(recording);
  Object.assign($("#video-dialog a"), { href, download: recording.name });
  $("#delete-video").onclick = () => removeRecording(recording);
  $("#video-dialog").showModal();
}

const reportOf = ({ id }) => `history-report?id=${encodeURIComponent(id)}`;

function inBrief(result, first) {
  const facts = [first, result.rules, result.deals && count(result.deals, "deal"), result.length].filter(Boolean);
  return el("p", { className: "what" }, el("b", {}, resultOf(result)), el("span", { className: "hint" }, facts.join(" · ")));
}

async function choose({ id }) {
  showError($("#trouble"), (await change("history-choose", { id })).error);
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

function gameRow(game) {
  const watchButton = (recording, number, all) => el("button", { onclick: () => watch(recording, game) }, all.length > 1 ? `Watch part ${number + 1}` : "Watch");
  return el("li", {},
    inBrief(game, when(game)),
    el("div", { className: "buttons" },
      ...recordingsOf(game).map(watchButton),
      el("a", { className: "button", href: reportOf(game) }, "Report"),
      el("a", { className: "button", href: `${reportOf(game)}&save`, title: "Save the report as one file" }, "Save"),
      el("button", { onclick: () => rename(game) }, "Names"),
      el("button", { onclick: () => remove(game) }, "Delete")),
    ...otherResults(game));
}

function recordingRow(recording) {
  return el("li", {},
    el("p", { className: "what" }, el("b", {}, "A recording with no game"), el("span", { className: "hint" }, `${when(recording)} · ${sizeOf(recording)}`)),
    el("div", { className: "buttons" },
      el("button", { onclick: () => watch(recording) }, "Watch"),
      el("button", { onclick: () => removeRecording(recording) }, "Delete")));
}

function drawGames() {
  const rows = [...past.games, ...past.recordings.filter(({ games }) => !games.length)].sort((a, b) => b.date.localeCompare(a.date));
  $("#listed").hidden = rows.length === 0;
  $("#more").hidden = shownGames >= rows.length;
  $("#games").replaceChildren(...rows.slice(0, shownGames).map((row) => (row.id ? gameRow(row) : recordingRow(row))));
}

function drawScores() {
  $("#scores").replaceChildren(...past.scores.map(({ kind, names, wins, draws, unfinished }) => {
    const share = el("span");
    share.style.width = `${100 * (wins[0] / (wins[0] + wins[1]) || 0.5)}%`;
    const others = [kind !== "Spit" && kind, draws && count(draws, "draw"), unfinished && `${unfinished} unfinished`].filter(Boolean);
    return el("li", {},
      el("bdi", {}, names[0]), el("b", {}, wins.join(" – ")), el("bdi", {}, names[1]),
      el("div", { className: "bar" }, share), el("p", { className: "hint" }, others.join(", ")));
  }));
}

function drawTrends() {
  const career = past.careers[$("#career").selectedIndex];
  $("#trends").replaceChildren(...career.trends.map(trendChart));
  $("#key").textContent = `${career.name} has ${career.record}. ` +
    `Each dot is a game, the latest on the right. The line and the figure are the average of the last ${past.recent}.`;
}

async function load() {
  const answer = await ask("history.json");
  $("#trouble").textContent = answer.error ?? "";
  if (answer.error) return;
  past = answer;
  $("#skipped").replaceChildren(...past.skipped.map((why) => el("li", {}, `Skipped: ${why}`)));
  $("#empty").hidden = past.games.length > 0;
  $("#played").hidden = $("#export").hidden = past.games.length === 0;
  drawGames();
  if (!past.games.length) return;
  const chosen = $("#career").value;
  $("#career").replaceChildren(...past.careers.map(({ name, kind }) => {
    const value = kind === "Spit" ? name : `${name}, at ${kind}`;
    return el("option", { value, selected: value === chosen }, value);
  }));
  drawScores();
  drawTrends();
}

$("#career").onchange = drawTrends;
$("#more").onclick = () => {
  shownGames += GAMES_AT_A_TIME;
  drawGames();
};
$("#swap").onclick = () => picker.swap();
$("#video-dialog").onclose = () => {
  $("#video-dialog video").removeAttribute("src");
  $("#video-dialog video").load(); // lets go of the file, which Windows could not delete otherwise
};
document.onvisibilitychange = () => document.hidden || load(); // a game may have ended in the other tab
load();
