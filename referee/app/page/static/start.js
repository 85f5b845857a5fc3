"use strict";

const section = (name) => [...document.querySelectorAll("[data-screen]")].find(({ dataset }) => dataset.screen === name);

const players = new PlayerPicker($(".players"));
const videos = new VideoList($("#videos"));
const for_deck = location.search === "?for=deck"; // the camera is chosen for a picture of a deck, and not for a game
const GAME_IS_ON = "A game is using the camera. Go back to it and press Finish first.";

let screenName = null;
let refusal = null; // of something that this tab asked for
let awaited = false; // this tab asked for a job, and shows how it ends
let asked = 0; // a state that was fetched before the latest request says nothing about it
let hasGame = false;
let entered = Promise.resolve();

function show(name) {
  screenName = name;
  for (const each of document.querySelectorAll("[data-screen]")) each.hidden = each !== section(name);
  const { back } = section(name).dataset;
  Object.assign($("#back"), { hidden: !back, href: for_deck && name === "camera" ? "deck" : `#${back}` });
  Object.assign(section(name).querySelector("h1"), { tabIndex: -1 }).focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function run(path, body = {}) {
  awaited = false;
  const answer = await ask(path, body);
  asked++;
  refusal = answer.error ?? null;
  awaited = !refusal;
  return answer;
}

async function startGame(path, body) {
  if (!(await run(path, { ...body, for_deck })).error) show("starting");
}

async function showRemembered() {
  const { error, gone, record, rules = [] } = await ask("remembered");
  $("#damaged").hidden = !error || gone;
  setText("#damaged span", error ?? "");
  $("#record").checked = record;
  $("#video-rules div").replaceChildren(...rules.map(([value, words, checked]) =>
    el("label", { className: "tick" }, el("input", { type: "checkbox", value, checked }), words)));
}

async function showPlayers() {
  const { names = { A: "", B: "" }, past = [] } = await ask("players");
  players.show({ names, past });
}

async function callPhone(address) {
  const { addresses = [] } = await run("phone", { address, for_deck });
  $("#networks").hidden = addresses.length < 2;
  $("#networks select").replaceChildren(...addresses.map((each) => el("option", { selected: each === address }, each)));
}

function showPhone(phone, isBusy) {
  $("#code").hidden = !phone;
  const waiting = phone?.was_opened ? "The phone has the page. Allow its camera." : "Waiting for the phone…";
  setText("#phone-status", phone ? waiting : isBusy ? "" : "There is no code now. Go back, and choose the phone again.");
  if (phone && $("#link").textContent !== phone.link) $("#code").src = `code.svg?${crypto.randomUUID()}`;
  setText("#link", phone?.link ?? "");
}

function showFindings(findings, isBusy) {
  $("#checking").hidden = !isBusy;
  $("#check-again").hidden = isBusy;
  if ($("#findings").textContent === findings.map(({ part, text }) => part + text).join("")) return;
  $("#findings").replaceChildren(...findings.map(({ part, ok, text }) => {
    const row = el("li", { className: "panel" },
      el("span", { className: "sign", role: "img", ariaLabel: ok ? "Fine" : "Needs fixing" }), el("b", {}, part), el("span", {}, text));
    row.dataset.tone = ok ? "go" : "fault";
    return row;
  }));
}

const ON_ENTERING = { players: showPlayers, phone: callPhone, checks: () => run("check") };
const NEED_THE_CAMERA = ["players", "deal", "camera", "phone", "checks"];

/** Going back in the browser must not end a game by asking for something new. */
function turnBack() {
  history.replaceState(null, "", "#home");
  show("home");
  refusal = GAME_IS_ON;
}

async function followHash() {
  const name = location.hash.slice(1);
  const wasAtPhone = screenName === "phone";
  refusal = null;
  awaited = name === "ended"; // the game stopped by itself, perhaps for a reason
  if (screenName === "video") videos.failures = [];
  show(section(name)?.dataset.back ? name : "home");
  if (wasAtPhone) await ask("leave", {}); // stop listening for it
  if (["phone", "checks"].includes(screenName) && (await ask("state")).has_game) return turnBack();
  await Promise.all([showRemembered(), ON_ENTERING[screenName]?.()]);
}

async function draw(state) {
  if (state.has_viewfinder && awaited) return location.replace("deck");
  if (state.has_game && awaited) {
    history.replaceState(null, "", "#home");
    awaited = false;
    return location.assign("table/");
  }
  if (screenName === "starting" && awaited && !state.is_busy) show(location.hash === "#camera" ? "camera" : "home");
  if (state.has_game && NEED_THE_CAMERA.includes(screenName)) turnBack();
  if (!state.has_game && refusal === GAME_IS_ON) refusal = null;
  hasGame = state.has_game && !state.is_demo;
  videos.update(state.videos);
  const failures = screenName === "video" ? videos.failures.join("\n") : null;
  showError($("#problem"), refusal ?? (awaited ? state.problem : null) ?? failures);
  $("#resume").hidden = !state.has_game;
  $("#play").hidden = $("#demo").hidden = state.has_game;
  if (screenName === "camera") await showCameras(state.cameras ?? null, (number) => startGame("camera", { number }));
  if (screenName === "phone") showPhone(state.phone, state.is_busy || !awaited);
  if (screenName === "checks") showFindings(state.findings, state.is_busy || !awaited);
}

async function follow() {
  for (; screenName !== "stopped"; await sleep(document.hidden ? 1000 : 150)) {
    const before = asked;
    const isUnseen = document.hidden && screenName === "camera"; // a hidden tab keeps no camera on
    const state = await ask(`state?screen=${isUnseen ? "" : screenName}`);
    if (state.gone) {
      await reconnect(() => show("stopped"));
      if (screenName === "stopped") location.replace("./");
    } else if (before === asked) await draw(state);
  }
}

$("#recording").hidden = for_deck;
$("#demo").onclick = () => startGame("demo");
$("#check-again").onclick = () => run("check");
$("#record").onchange = async () => (refusal = (await ask("record", { on: $("#record").checked })).error ?? null);
$("#networks select").onchange = ({ target }) => callPhone(target.value);
$("#stream").onsubmit = (event) => {
  event.preventDefault();
  startGame("stream", { address: event.target.address.value });
};
$("#damaged button").onclick = async () => {
  refusal = (await ask("reset-settings", {})).error ?? null;
  await showRemembered();
};
onSubmit(section("players"), async () => {
  refusal = (await ask("players", { names: players.names })).error ?? null;
  if (!refusal) location.hash = "deal";
});
$("#quit").onclick = () => {
  const quit = () => {
    videos.dropWaiting();
    show("stopped");
    ask("quit", {});
  };
  const losses = [hasGame && "The game that is on will end.", videos.hasWork && "A video is being refereed, and will not be finished."].filter(Boolean);
  if (losses.length) askFirst("Quit Spit Referee?", losses.join(" "), "Quit", quit, true);
  else quit();
};
takeVideos(async (files) => {
  if (files.length && files.every(isPhoto)) {
    const before = screenName;
    show("starting");
    refusal = (await sendPhotos(files)).error ?? null;
    return refusal ? show(before) : location.assign("deck");
  }
  if (screenName !== "video") {
    history.pushState(null, "", "#video");
    entered = followHash();
  }
  await entered;
  videos.add(files, [...document.querySelectorAll("#video-rules :checked")].map((tick) => tick.value));
});
onbeforeunload = (event) => {
  if (videos.needsThisTab) event.preventDefault();
};
onhashchange = () => (entered = followHash());
onpageshow = ({ persisted }) => persisted && location.reload();
entered = followHash();
follow();
