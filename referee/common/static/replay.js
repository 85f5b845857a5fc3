"use strict";

/** Plays a clip in slow motion or a frame at a time. */
class Replay {
  constructor(root) {
    const button = (text, ariaLabel, onclick) => el("button", { type: "button", ariaLabel, title: ariaLabel, onclick }, text);
    this.video = el("video", { muted: true, loop: true, playsInline: true, ariaLabel: "Replay" });
    this.slider = el("input", { type: "range", ariaLabel: "Frame", oninput: () => this.#seek(+this.slider.value) });
    this.toggle = el("button", { type: "button", className: "toggle", onclick: () => this.playOrPause() }, "Play");
    this.speed = el("select", { ariaLabel: "Speed", onchange: () => this.#setSpeed() },
      el("option", { value: 0.125 }, "⅛ speed"),
      el("option", { value: 0.25, selected: true }, "¼ speed"),
      el("option", { value: 0.5 }, "½ speed"),
      el("option", { value: 1 }, "Full speed"));
    this.position = el("output", { ariaLive: "off" });
    root.classList.add("replay");
    root.append(this.video, this.slider,
      el("div", { className: "buttons" },
        this.toggle,
        button("‹", "Previous frame", () => this.step(-1)),
        button("›", "Next frame", () => this.step(1)),
        button("The moment", "Go to the moment", () => this.#seek(this.#frameAt(this.clip.moment))),
        this.speed, this.position));
    this.video.onplay = this.video.onpause = () => {
      this.toggle.textContent = this.video.paused ? "Play" : "Pause";
    };
    this.video.ontimeupdate = () => this.#showPosition(this.#frameAt(this.video.currentTime));
    this.video.onclick = () => this.playOrPause();
  }

  /** `clip` comes from clips.py. Unless it plays at once, it waits at the moment of the call. */
  show(clip, play = true) {
    const bytes = Uint8Array.from(atob(clip.mp4), (letter) => letter.charCodeAt(0));
    const previous = this.video.src;
    this.clip = clip;
    this.slider.max = clip.times.length - 1;
    this.video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
    URL.revokeObjectURL(previous);
    this.#setSpeed();
    this.#seek(play ? 0 : this.#frameAt(clip.moment));
    this.toggle.textContent = "Play";
    if (play) this.playOrPause();
  }

  playOrPause() {
    // play() is rejected when a pause or the next clip overtakes it, which is no fault.
    if (this.video.paused) this.video.play().catch(() => {});
    else this.video.pause();
  }

  step(frames) {
    this.#seek(this.#frameAt(this.video.currentTime) + frames);
  }

  stop() {
    this.video.pause();
  }

  #setSpeed() {
    this.video.playbackRate = this.video.defaultPlaybackRate = +this.speed.value;
  }

  #frameAt(seconds) {
    return Math.max(0, this.clip.times.findLastIndex((time) => time <= seconds + 0.001));
  }

  #seek(wanted) {
    const frame = Math.max(0, Math.min(wanted, this.clip.times.length - 1));
    this.video.pause();
    // Just inside the frame, so that rounding cannot show the one before.
    this.video.currentTime = this.clip.times[frame] + 0.002;
    this.#showPosition(frame);
  }

  #showPosition(frame) {
    const offset = this.clip.times[frame] - this.clip.moment;
    this.slider.value = frame;
    this.position.value = `Frame ${frame + 1} of ${this.clip.times.length} · ${offset < -0.005 ? "−" : "+"}${Math.abs(offset).toFixed(2)} s`;
  }
}
