"use strict";

const section = (name) => [...document.querySelectorAll("[data-screen]")].find(({ dataset }) => dataset.screen === name);

let screenName = null;
let refusal = null; // of something that this tab asked for
let awaited = false; // this tab asked for a job, and shows how it ends
let asked = 0; // a state that was fetched before the latest request says nothing about it
let entered = Promise.resolve();

function setText(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

function show(name) {
  screenName = name;
  for (const each of document.querySelectorAll("[data-screen]")) each.hidden = each !== section(name);
  const { back } = section(name).dataset;
  Object.assign($("#back"), { hidden: !back, href: `#${back}` });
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
  if (!(await run(path, body)).error) show("starting");
}

async function showRemembered() {
  const { error, record, rules = [] } = await ask("remembered");
  refusal = error ?? null;
  $("#record").checked = record;
  $("#video-rules div").replaceChildren(...rules.map(([value, words, checked]) =>
    el("label", { className: "tick" }, el("input", { type: "checkbox", value, checked }), words)));
}

async function callPhone(address) {
  const { addresses = [] } = await run("phone", { address });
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

async function showRecordings() {
  const { folder, recordings = [] } = await ask("recordings");
  setText("#folder", recordings.length ? `They are in ${folder}` : 'There are none yet. Tick "Record the game" when you choose the camera.');
  $("#recordings").replaceChildren(...recordings.map(({ name, date, bytes }) => {
    const href = `recordings/${encodeURIComponent(name)}`;
    const watch = el("button", {}, "Watch");
    const when = new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const row = el("li", { className: "panel" }, el("span", {}, `${when} · ${Math.ceil(bytes / 1e6)} MB`), watch,
      el("a", { className: "button", href, download: name }, "Put a copy in Downloads"));
    watch.onclick = () => (watch.remove(), row.append(el("video", { src: href, controls: true, autoplay: true })));
    return row;
  }));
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

const ON_ENTERING = { camera: showRemembered, video: showRemembered, phone: callPhone, recordings: showRecordings, checks: () => run("check") };

async function followHash() {
  const name = location.hash.slice(1);
  const wasAtPhone = screenName === "phone";
  refusal = null;
  awaited = name === "ended"; // the game stopped by itself, perhaps for a reason
  for (const video of document.querySelectorAll("video")) video.pause();
  show(section(name)?.dataset.back ? name : "home");
  if (wasAtPhone) await ask("leave", {}); // stop listening for it
  // Going back in the browser must not end a game by asking for something new.
  if (["phone", "checks"].includes(screenName) && (await ask("state")).has_game) return location.replace("#home");
  await ON_ENTERING[screenName]?.();
}

async function draw(state) {
  if (state.has_game && awaited) {
    if (screenName === "phone") history.replaceState(null, "", "#home");
    awaited = false;
    return location.assign("table/");
  }
  if (screenName === "starting" && awaited && !state.is_busy) show(location.hash === "#camera" ? "camera" : "home");
  const problem = refusal ?? (awaited ? state.problem : null) ?? (screenName === "video" && !upload ? state.video?.error : null);
  setText("#problem", problem ?? "");
  $("#resume").hidden = !state.has_game;
  $("#play").hidden = $("#demo").hidden = state.has_game;
  if (screenName === "camera" && state.has_game) return location.replace("#home");
  if (screenName === "camera") await showCameras(state.cameras ?? null, (number) => startGame("camera", { number }));
  if (screenName === "phone") showPhone(state.phone, state.is_busy || !awaited);
  if (screenName === "checks") showFindings(state.findings, state.is_busy || !awaited);
  if (screenName === "video") showVideo(state.video);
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

$("#demo").onclick = () => startGame("demo");
$("#check-again").onclick = () => run("check");
$("#record").onchange = async () => (refusal = (await ask("record", { on: $("#record").checked })).error ?? null);
$("#networks select").onchange = ({ target }) => callPhone(target.value);
$("#stream").onsubmit = (event) => {
  event.preventDefault();
  startGame("stream", { address: event.target.address.value });
};
$("#quit").onclick = () => {
  show("stopped");
  ask("quit", {});
};
takeVideos(async (file) => {
  if (screenName !== "video") {
    history.pushState(null, "", "#video");
    entered = followHash();
  }
  await entered;
  refusal = null;
  refusal = (await sendVideo(file)).error ?? null;
  asked++;
});
onhashchange = () => (entered = followHash());
onpageshow = ({ persisted }) => persisted && location.reload();
entered = followHash();
follow();
