"use strict";

const LABEL_HEIGHT = 24;
const LONGEST_NAME = 150;

const middleOf = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

function showAdvice(list, advice) {
  if (list.textContent !== advice.join("")) list.replaceChildren(...advice.map((text) => el("li", {}, text)));
}

/** The camera's picture, with the cards marked. Given the table's `area` and the `names`, it names the rows too. */
class CameraPicture {
  marks = [];
  area = null;
  names = null;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.#follow();
  }

  // The next picture is asked for only when the last is drawn, so a slow tab just sees fewer of them.
  async #follow() {
    for (;;) {
      const interval = sleep(80);
      if (!document.hidden) await this.#fetch().catch(() => sleep(500));
      await interval;
    }
  }

  async #fetch() {
    const response = await request("picture.jpg");
    if (response.status !== 200) return;
    const picture = await createImageBitmap(await response.blob());
    const { width, height } = picture;
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.pen.drawImage(picture, 0, 0);
    picture.close();
    const style = getComputedStyle(this.canvas);
    Object.assign(this.pen, { font: `bold 19px ${style.fontFamily}`, textAlign: "center", textBaseline: "middle" });
    const inPixels = (corners) => corners.map(([x, y]) => [x * width, y * height]);
    for (const mark of this.marks) this.#drawMark(inPixels(mark.corners), mark.label);
    if (!this.area) return;
    const corners = inPixels(this.area);
    this.#drawName(this.names.A, style.getPropertyValue("--A"), corners);
    this.#drawName(this.names.B, style.getPropertyValue("--B"), [...corners.slice(2), ...corners.slice(0, 2)]);
  }

  // The label is on the card's middle, which is clear of its indices and of its neighbours however the camera is turned.
  #drawMark(corners, label) {
    const { pen } = this;
    pen.beginPath();
    for (const corner of corners) pen.lineTo(...corner);
    pen.closePath();
    Object.assign(pen, { strokeStyle: label === "?" ? "#ff8a80" : "#ffc857", lineWidth: 2.5, lineJoin: "round" });
    pen.stroke();
    if (label === "back") return;
    this.#drawLabel(label === "?" ? label : faceOf(label).join(""), middleOf(corners), "#0c1916e6", "#fff");
  }

  /** Behind the row if the picture has room there, or else beyond one of its ends. The player's corners come first. */
  #drawName(name, colour, [left, right, farRight, farLeft]) {
    const letters = [...name];
    while (this.pen.measureText(letters.join("")).width > LONGEST_NAME) letters.splice(-2, 2, "…");
    const text = letters.join("");
    const half = [this.pen.measureText(text).width / 2 + 8, LABEL_HEIGHT / 2 + 4];
    const beyond = (edge, from) => {
      const length = Math.hypot(edge[0] - from[0], edge[1] - from[1]);
      const way = edge.map((value, axis) => (value - from[axis]) / length);
      const reach = half[0] * Math.abs(way[0]) + half[1] * Math.abs(way[1]);
      return edge.map((value, axis) => value + reach * way[axis]);
    };
    const rowEnd = (near, far) => near.map((value, axis) => value + 0.1 * (far[axis] - value));
    const ends = [rowEnd(left, farLeft), rowEnd(right, farRight)];
    const spots = [beyond(middleOf([left, right]), middleOf([farLeft, farRight])), beyond(ends[0], ends[1]), beyond(ends[1], ends[0])];
    const size = [this.canvas.width, this.canvas.height];
    const within = (spot) => spot.map((value, axis) => clamp(value, half[axis], size[axis] - half[axis]));
    const fits = (spot) => within(spot).every((value, axis) => Math.abs(value - spot[axis]) < 4);
    this.#drawLabel(text, within(spots.find(fits) ?? spots[0]), colour, "#14181a");
  }

  #drawLabel(text, [x, y], ground, ink) {
    const { pen } = this;
    const width = pen.measureText(text).width + 8;
    pen.fillStyle = ground;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT, 6);
    pen.fill();
    pen.fillStyle = ink;
    pen.fillText(text, x, y + 1);
  }
}
