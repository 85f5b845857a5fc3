"use strict";

const NO_MICROPHONE = {
  NotAllowedError: "The browser may not use the microphone. Allow it beside the address, and in the computer's privacy settings.",
  NotFoundError: "No microphone was found. Plug one in, and try again.",
};
const dialog = $("#record-dialog");
const dialogError = dialog.querySelector(".error");
const speaker = new Audio();
const rows = new Map(); // by key: its elements, and what the referee last said of it
let state = null;
let phrasesOnShow = () => [];
let recorder = null;
let lastChange = Promise.resolve();

/** Changes go one at a time, so that Listen, pressed straight after typing, hears the new words. */
function change(path, body, errorLine) {
  const sent = { language: state.language, ...body };
  lastChange = lastChange.then(async () => show(await ask(path, sent), errorLine));
  return lastChange;
}

function show(answer, errorLine) {
  showError(errorLine, answer.error);
  if (answer.error) return false;
  const isNewLanguage = answer.language !== state?.language;
  state = answer;
  if (!rows.size) build();
  $("#language").value = state.language;
  $("#translated").hidden = state.language === "en";
  if (state.offers_natural || isNewLanguage) $("#natural").hidden = !state.offers_natural;
  $("#trouble").textContent = state.trouble ?? "";
  for (const call of state.sections.flatMap(([, calls]) => calls)) fill(rows.get(call.key), call, isNewLanguage);
  if (dialog.open) showPhrases();
  if (isNewLanguage) checkVoices(state.language);
  return true;
}

async function checkVoices(language) {
  $("#no-voice").textContent = "";
  const { error } = await ask("words-voices", { language });
  if (language === state.language) $("#no-voice").textContent = error ?? "";
}

async function getNaturalVoice() {
  const [button, progress] = [$("#natural button"), $("#natural progress")];
  [button.disabled, progress.hidden] = [true, false];
  const watch = setInterval(async () => (progress.value = (await ask("words-natural.json")).done ?? 0), 300);
  const hasCome = show(await ask("words-natural", { language: state.language }), $("#natural .error"));
  clearInterval(watch);
  [button.disabled, button.hidden, progress.hidden] = [false, hasCome, true];
  if (hasCome) setText("#natural p", "I now speak with the natural voice. Press Listen to hear it.");
}

function build() {
  $("#natural button").onclick = getNaturalVoice;
  $("#language").append(...state.languages.map(([code, name]) => new Option(name, code)));
  for (const [index, [heading, calls]] of state.sections.entries()) {
    const list = el("ul", {}, ...calls.map(buildRow));
    $("#sections").append(el("details", { className: "panel", open: index === 0 }, el("summary", {}, heading), list));
  }
}

function buildRow({ key, english }) {
  const row = {
    hint: el("p", { className: "hint" }, english),
    input: el("textarea", { rows: 1, spellcheck: false, ariaLabel: english, title: english }),
    own: el("button", { className: "own-voice" }, "Own voice"),
    error: el("p", { className: "error", role: "alert" }),
  };
  const listen = el("button", {}, "Listen");
  row.input.oninput = () => (row.isTyped = true);
  row.input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    listen.focus();
  };
  row.input.onchange = async () => {
    const wording = row.input.value;
    if (!(await change("words-reword", { key, wording }, row.error)) || row.input.value !== wording) return;
    row.isTyped = false;
    fill(row, row.call);
  };
  listen.onclick = () => lastChange.then(() => row.isTyped || play(row.call.example, row.error));
  row.own.onclick = () => openPhrases(() => row.call.phrases);
  rows.set(key, row);
  return el("li", {}, row.hint, row.input, listen, row.own, row.error);
}

/** What is being typed, or was refused, stays to be put right. */
function fill(row, call, isNewLanguage = false) {
  if (isNewLanguage) [row.isTyped, row.error.textContent] = [false, ""];
  row.call = call;
  row.hint.hidden = state.language === "en";
  row.input.lang = state.language;
  row.input.placeholder = call.usual;
  if (!row.isTyped && row.input.value !== call.wording) row.input.value = call.wording;
  row.input.classList.toggle("own", call.wording !== call.usual);
  row.own.disabled = !call.phrases.length;
  row.own.classList.toggle("recorded", call.phrases.length > 0 && call.phrases.every((phrase) => phrase.is_recorded));
}

async function play(phrases, errorLine) {
  const body = JSON.stringify({ language: state.language, phrases });
  try {
    const response = await request("words.wav", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    errorLine.textContent = response.headers.get("Content-Type") === "audio/wav" ? "" : (await response.json()).error;
    if (errorLine.textContent) return;
    URL.revokeObjectURL(speaker.src);
    speaker.src = URL.createObjectURL(await response.blob());
    speaker.play().catch(() => {}); // a later press has taken its place
  } catch {
    errorLine.textContent = GONE.error;
  }
}

async function openPhrases(phrases) {
  await lastChange;
  phrasesOnShow = phrases;
  showPhrases();
  openDialog(dialog);
}

function showPhrases() {
  const focused = [...$("#phrases").children].findIndex((item) => item.contains(document.activeElement));
  const items = phrasesOnShow().map(({ text, is_recorded: isRecorded }) => {
    const record = el("button", { className: "record", onclick: () => toggleRecording(text, record) }, "Record");
    const listen = el("button", { onclick: () => play([text], dialogError) }, "Listen");
    const remove = el("button", { disabled: !isRecorded }, "Delete");
    remove.onclick = () => change("words-delete", { phrase: text }, dialogError);
    return el("li", {}, el("span", { lang: state.language, className: isRecorded ? "recorded" : "" }, text), record, listen, remove);
  });
  $("#phrases").replaceChildren(...items);
  items[focused]?.querySelector("button").focus();
}

async function toggleRecording(phrase, button) {
  if (recorder) return recorder.stop();
  for (const each of dialog.querySelectorAll("button")) each.disabled = true;
  dialogError.textContent = "";
  speaker.pause();
  try {
    const sound = await capture(button);
    if (dialog.open && show(await upload(phrase, sound), dialogError)) play([phrase], dialogError);
  } catch (error) {
    dialogError.textContent = NO_MICROPHONE[error.name] ?? "The microphone does not work. Close other programs that use it.";
  }
  dialog.querySelector("[data-close]").disabled = false;
  showPhrases();
}

/** The microphone is on only from Record to Stop. Escape stops it too, and nothing is kept. */
async function capture(button) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: false } });
  const timer = setTimeout(() => recorder?.stop(), 1000 * (state.longest_s - 1));
  try {
    if (!dialog.open) return null;
    recorder = new MediaRecorder(stream);
    recorder.start();
    Object.assign(button, { textContent: "Stop", className: "record stop", disabled: false }).focus();
    return (await new Promise((done) => (recorder.ondataavailable = done))).data;
  } finally {
    clearTimeout(timer);
    recorder = null;
    button.onclick = null;
    for (const track of stream.getTracks()) track.stop();
  }
}

function upload(phrase, sound) {
  const path = `words-recording?${new URLSearchParams({ language: state.language, phrase })}`;
  return request(path, { method: "PUT", body: sound }).then((response) => response.json()).catch(() => GONE);
}

dialog.onclose = () => recorder?.stop();
$("#language").onchange = async ({ target }) => {
  if (!(await change("words-language", { language: target.value }, $("#trouble")))) target.value = state.language;
};
$("#names").onclick = () => state && openPhrases(() => state.names);
$("#reset").onclick = () => state && openDialog($("#reset-dialog"));
onSubmit($("#reset-dialog"), async () => {
  if (await change("words-reset", { recordings_too: $("#recordings-too").checked }, $("#reset-dialog .error"))) location.reload();
});
$("#back").hidden = history.length === 1; // a tab of its own, beside the game's
ask("words.json").then((answer) => show(answer, $("#trouble")));
