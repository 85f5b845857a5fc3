"use strict";

/** One camera's tile, with its live picture. */
class Preview {
  constructor({ number, name }, onChoose) {
    this.number = number;
    this.canvas = el("canvas", { role: "img", ariaLabel: `What ${name} sees` });
    this.trouble = el("p", { className: "error" });
    this.button = el("button", { onclick: () => onChoose(number) }, "Use this camera");
    this.tile = el("li", { className: "panel" }, el("div", { className: "picture" }, this.canvas), el("h2", {}, name), this.trouble, this.button);
  }

  async show({ works, trouble }) {
    this.trouble.textContent = trouble ?? "";
    this.button.disabled = !works || Boolean(trouble);
    this.canvas.hidden = this.button.disabled;
    if (!this.button.disabled) await drawPicture(this.canvas, `preview/${this.number}`);
  }
}

const previews = new Map();

/** `cameras` is null until they have been looked for. The first that works is the next step, or else the phone is. */
async function showCameras(cameras, onChoose) {
  const wanted = new Map((cameras ?? []).map((camera) => [`${camera.number} ${camera.name}`, camera]));
  for (const [key, preview] of previews) {
    if (!wanted.has(key)) previews.delete(key), preview.tile.remove();
  }
  for (const [key, camera] of wanted) {
    if (!previews.has(key)) $("#phone-choice").before(previews.set(key, new Preview(camera, onChoose)).get(key).tile);
  }
  const drawn = [...wanted].map(([key, camera]) => previews.get(key).show(camera).catch(() => {}));
  const best = [...previews.values()].find(({ button }) => !button.disabled);
  const isHopeless = Boolean(cameras?.every(({ trouble }) => trouble));
  for (const preview of previews.values()) preview.button.classList.toggle("primary", preview === best);
  $("#phone-choice a").classList.toggle("primary", isHopeless);
  $("#no-camera").textContent = !cameras ? "Looking for cameras…"
    : !isHopeless ? ""
    : `${cameras.length ? "No camera gives a picture" : "This computer has no camera"}. Use a phone, or plug in a webcam and it will appear here.`;
  await Promise.all(drawn);
}
