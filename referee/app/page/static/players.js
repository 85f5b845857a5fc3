"use strict";

const SEATS = { A: "Bottom or left", B: "Top or right" };
const otherSeat = (seat) => (seat === "A" ? "B" : "A");
const typed = (name) => (/^Player [AB]$/.test(name) ? "" : name);

/** Two names, each typed or taken from the past players. Taking the other seat's name swaps the two. */
class PlayerPicker {
  inputs = {};

  constructor(root) {
    this.root = root;
  }

  get names() {
    return { A: this.inputs.A.value, B: this.inputs.B.value };
  }

  /** The player in the seat `staying` is not asked for. */
  show({ names, past }, staying = null) {
    const offered = past.filter((name) => name !== names[staying]);
    this.root.replaceChildren(...Object.entries(SEATS).map(([seat, where]) => {
      this.inputs[seat] = el("input", {
        type: "text", value: names[seat], placeholder: `Player ${seat}`, maxLength: 60, autocomplete: "off", oninput: () => this.#mark(),
      });
      const buttons = offered.map((name) => el("button", { type: "button", onclick: () => this.#take(seat, name) }, name));
      return el("div", { className: `seat-${seat}`, hidden: seat === staying },
        el("label", { className: "field" }, el("span", {}, el("span", { className: `badge ${seat}` }, seat), ` ${where}`), this.inputs[seat]),
        el("div", { className: "buttons", role: "group", ariaLabel: `Past players, for seat ${seat}` }, ...buttons));
    }));
    this.#mark();
  }

  swap() {
    const { A, B } = this.inputs;
    [A.value, B.value] = [B.value, A.value];
    this.#mark();
  }

  #take(seat, name) {
    if (this.inputs[otherSeat(seat)].value === name) return this.swap();
    this.inputs[seat].value = name;
    this.#mark();
  }

  #mark() {
    for (const seat of "AB") {
      for (const button of this.root.querySelectorAll(`.seat-${seat} button`)) button.ariaPressed = button.textContent === this.inputs[seat].value;
    }
  }
}
