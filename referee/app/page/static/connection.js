"use strict";

// The path holds the page's key, so every request is relative to it. A bookmark of the bare port leads back here.
try {
  localStorage.pagePath = `/${location.pathname.split("/")[1]}/`;
} catch {} // the browser is set to keep nothing

const $ = (selector) => document.querySelector(selector);
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

function setText(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

const GONE = { error: "The referee is not answering.", gone: true };
const PATIENCE_MS = 2000; // a shorter break is not worth a word
let connected = true;

/** Nothing is sent while the referee is away: another program may have its port, and must not learn the key. */
const request = (path, options) => (connected ? fetch(path, options) : Promise.reject(new Error(GONE.error)));

/** Resolves to the referee's answer, which has `error` where it says no. */
async function ask(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    return await (await request(path, sent)).json();
  } catch {
    return GONE;
  }
}

/** Draws the picture that the referee has at that path, if it has one. */
async function drawPicture(canvas, path) {
  const response = await request(path);
  if (response.status !== 200) return;
  const picture = await createImageBitmap(await response.blob());
  Object.assign(canvas, { width: picture.width, height: picture.height }).getContext("2d").drawImage(picture, 0, 0);
  picture.close();
}

/** Which run of the referee is at this port. It fails if there is none, or if what answers does not have the key. */
async function runAtThisPort() {
  const bytes = (text) => new TextEncoder().encode(text);
  const challenge = crypto.randomUUID();
  const { proof, run } = await (await fetch(`/proof?${challenge}`, { referrerPolicy: "no-referrer" })).json();
  const secret = bytes(location.pathname.split("/")[1]);
  const key = await crypto.subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  const signature = Uint8Array.from(proof.match(/../g), (digits) => parseInt(digits, 16));
  return (await crypto.subtle.verify("HMAC", key, signature, bytes(challenge))) ? run : null;
}

/** Waits for the referee to answer again, and calls `onStopped` if that takes long. `endedRun` does not count. */
async function reconnect(onStopped, endedRun = null) {
  connected = false;
  const timer = setTimeout(onStopped, endedRun ? 0 : PATIENCE_MS);
  for (let wait = 200; [null, endedRun].includes(await runAtThisPort().catch(() => null)); wait = Math.min(2 * wait, 1000)) {
    await sleep(wait);
  }
  clearTimeout(timer);
  connected = true;
}
