"use strict";

// Each picture is a request of its own: Safari refuses WebSockets to a page whose certificate it had to warn about.
const LONGEST_PX = 1280;
const MOST_UNDER_WAY = 3; // a picture that finds this many ahead of it is dropped
const SHORTEST_STEP_MS = 25;
const PICTURE_BYTES = 72_000; // 17 Mbit/s at 30 a second
const PATIENCE_MS = 2000;
const WORDS = {
  asking: ["plain", "Allow the camera", "Your browser will ask."],
  refused: ["fault", "The camera is not allowed", "Allow it in this page's settings, beside the address, and try again."],
  failed: ["fault", "The camera does not start", "Close other apps that use it, and try again."],
  looking: ["result", "I cannot see the table yet", "Deal both rows, and stand the phone so that it sees them from above."],
  seeing: ["go", "The table is in view", "Leave the phone where it is, and go on."],
  away: ["fault", "The computer is not answering", "If the game is over, close this page. If not, check the Wi-Fi: I keep trying."],
  used: ["fault", "This code has been used", "Get a new one on the computer, and scan that."],
  over: ["plain", "The game is over", "The camera is off. You can close this page."],
};

const $ = (selector) => document.querySelector(selector);
const video = $("video");
const canvas = document.createElement("canvas");
const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
const secret = sessionStorage.secret ??= crypto.randomUUID().replaceAll("-", "");
let quality = 0.8;
let underWay = 0;
let takenAt = -Infinity;
let answeredAt = performance.now();
let isStarting = false;
let isWatching = false;
let isOff = false;

function say(what) {
  const [tone, title, text] = WORDS[what];
  if (isOff || $("#status h2").textContent === title) return;
  $("#status").dataset.tone = tone;
  $("#status h2").textContent = title;
  $("#status p").textContent = text;
  $("#again").hidden = what !== "refused" && what !== "failed";
}

/** Swaps the code's key for this phone's own secret. With that in its address, the page can be reloaded. */
async function join() {
  if (location.pathname === `/${secret}/`) return true;
  await fetch(`join/${secret}`, { method: "POST" });
  if (!(await fetch(`/${secret}/`)).ok) return false;
  history.replaceState(null, "", `/${secret}/`);
  return true;
}

const isFilming = () => video.srcObject?.getVideoTracks()[0].readyState === "live";

async function start() {
  if (isStarting || isOff || document.hidden) return;
  isStarting = true;
  try {
    if (!isFilming()) {
      say("asking");
      const wanted = { facingMode: "environment", width: 1280, height: 720, frameRate: 30 };
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: wanted });
      video.srcObject.getVideoTracks()[0].onended = start;
    }
    await video.play();
    stayAwake(true);
    if (!(await join())) return switchOff("used");
    if (!isWatching) video.requestVideoFrameCallback(onFrame);
    isWatching = true;
  } catch (error) {
    if (error instanceof TypeError && isFilming()) setTimeout(start, 1000), say("away");
    else say(error.name === "NotAllowedError" ? "refused" : "failed");
  } finally {
    isStarting = false;
  }
}

/** For good: only a new code starts it again. */
function switchOff(why) {
  say(why);
  isOff = true;
  video.srcObject.getVideoTracks()[0].stop();
  video.hidden = $("#leave-open").hidden = true;
  stayAwake(false);
}

function onFrame(now, { captureTime }) {
  video.requestVideoFrameCallback(onFrame);
  const at = captureTime || now;
  const step = now - answeredAt > PATIENCE_MS ? 500 : SHORTEST_STEP_MS; // spare the battery while nobody listens
  if (underWay >= MOST_UNDER_WAY || Math.abs(at - takenAt) < step) return;
  takenAt = at;
  send(takePicture(), performance.timeOrigin + at);
}

/** Not `toBlob`, which Chrome puts off until it is idle. */
function takePicture() {
  const scale = Math.min(1, LONGEST_PX / Math.max(video.videoWidth, video.videoHeight));
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.drawImage(video, 0, 0, width, height);
  const text = atob(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const jpeg = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) jpeg[i] = text.charCodeAt(i);
  quality = Math.max(0.3, Math.min(0.85, quality + 0.1 * Math.log(PICTURE_BYTES / jpeg.length)));
  return jpeg;
}

async function send(body, takenMs) {
  underWay++;
  try {
    const headers = { "Content-Type": "image/jpeg", "Taken-Ms": takenMs.toFixed(1) };
    const response = await fetch("picture", { method: "POST", headers, body, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.status === 403) return switchOff("used"); // another phone has taken over
    if (!response.ok) return;
    answeredAt = performance.now();
    const { is_over, sees_table } = await response.json();
    if (is_over) switchOff("over");
    else say(sees_table ? "seeing" : "looking");
  } catch {
    if (performance.now() - answeredAt > PATIENCE_MS) say("away");
  } finally {
    underWay--;
  }
}

// A locked screen ends the camera, and it must be asked for again.
document.onvisibilitychange = $("#again").onclick = start;
start();
