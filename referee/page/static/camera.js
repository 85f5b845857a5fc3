"use strict";

// The path holds the page's key, so every request is relative to it. A bookmark of the bare port leads back here.
try {
  localStorage.pagePath = location.pathname;
} catch {} // the browser is set to keep nothing

const $ = (selector) => document.querySelector(selector);
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));

/** Resolves to the referee's answer, which has `error` where it says no. */
async function ask(path, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    return await (await fetch(path, sent)).json();
  } catch {
    return { error: "The referee has stopped.", gone: true };
  }
}

function showAdvice(list, advice) {
  if (list.textContent !== advice.join("")) list.replaceChildren(...advice.map((text) => el("li", {}, text)));
}

/** The camera's picture with the cards marked. */
class CameraPicture {
  marks = [];
  running = true;

  constructor(canvas) {
    this.canvas = canvas;
    this.#follow();
  }

  // The next picture is asked for only when the last is drawn, so a slow tab just sees fewer of them.
  async #follow() {
    while (this.running) {
      const interval = sleep(80);
      if (!document.hidden) await this.#fetch().catch(() => sleep(500));
      await interval;
    }
  }

  async #fetch() {
    const response = await fetch("picture.jpg");
    if (response.status !== 200) return;
    const picture = await createImageBitmap(await response.blob());
    const { width, height } = picture;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pen = this.canvas.getContext("2d");
    pen.drawImage(picture, 0, 0);
    picture.close();
    for (const mark of this.marks) this.#drawMark(pen, mark.corners.map(([x, y]) => [x * width, y * height]), mark.label);
  }

  #drawMark(pen, corners, label) {
    pen.beginPath();
    for (const corner of corners) pen.lineTo(...corner);
    pen.closePath();
    Object.assign(pen, { strokeStyle: label === "?" ? "#ff8a80" : "#ffc857", lineWidth: 2.5, lineJoin: "round" });
    pen.stroke();
    if (label === "back") return;
    const text = label === "?" ? label : rankOf(label) + suitOf(label).sign;
    const x = corners.reduce((sum, corner) => sum + corner[0], 0) / corners.length;
    const y = Math.min(this.canvas.height - 13, Math.max(...corners.map((corner) => corner[1])) + 15);
    Object.assign(pen, { font: `bold 20px ${getComputedStyle(this.canvas).fontFamily}`, textAlign: "center", textBaseline: "middle" });
    const width = pen.measureText(text).width + 10;
    pen.fillStyle = "#0c1916e6";
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 12, width, 24, 6);
    pen.fill();
    pen.fillStyle = "#fff";
    pen.fillText(text, x, y + 1);
  }
}
