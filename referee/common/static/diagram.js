"use strict";

/** Builds an element. Strings among the children stay text. */
function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const SUITS = {
  C: { sign: "♣\uFE0E", name: "clubs" },
  D: { sign: "♦\uFE0E", name: "diamonds" },
  H: { sign: "♥\uFE0E", name: "hearts" },
  S: { sign: "♠\uFE0E", name: "spades" },
};
const COURT = { A: "ace", J: "jack", Q: "queen", K: "king" };
const rankOf = (card) => card.slice(0, -1);
const suitOf = (card) => SUITS[card.at(-1)];
const faceOf = (card) => (card === "joker" ? ["★"] : [rankOf(card), suitOf(card).sign]);
const wordsFor = (card) => (card === "joker" ? card : `${COURT[rankOf(card)] ?? rankOf(card)} of ${suitOf(card).name}`);

const isRed = (card) => /[DH]$/.test(card);

/** Why a play is illegal: its card, and the card that it does not go on. */
function whyNot({ card, words, on }) {
  const face = (name) => el("span", { className: `face${isRed(name) ? " red" : ""}`, role: "img", ariaLabel: wordsFor(name) }, faceOf(name).join(""));
  return el("span", { className: "why" }, face(card), el("span", {}, words), face(on));
}

/** The table as the referee believes it, with player A at the bottom. */
class Diagram {
  /** With `edit`, cards and counts are buttons that call `edit.card(where, card, label)` and `edit.count(player)`. */
  constructor(root, edit = null) {
    this.root = root;
    this.edit = edit;
  }

  /** `marked` names a spit pile to point out. */
  draw(table, names, marked = null) {
    const drawn = JSON.stringify([table, names, marked]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const places = { A: table.rows.A?.length ?? 5, B: table.rows.B?.length ?? 5 };
    if (places.A !== this.places?.A || places.B !== this.places?.B) this.#layOut(places);
    for (const player of "AB") {
      this.#drawSeat(player, table, names[player]);
      // A size on one pile alone would look like a call about that pile.
      const known = table.rows[player] ?? [];
      const row = known.every(({ size }) => size !== null) ? known : known.map((place) => ({ ...place, size: null }));
      this.rows[player].forEach((element, place) => {
        this.#drawCard(element, row[place], { player, place }, `${names[player]}'s pile ${place + 1}`);
      });
    }
    for (const [pile, element] of Object.entries(this.piles)) {
      this.#drawCard(element, table.piles[pile], { pile }, `The ${pile} ${places.A || places.B ? "spit " : ""}pile`);
      element.classList.toggle("marked", pile === marked);
    }
  }

  // Elements outlive redraws, so that a click or the keyboard's focus is not lost to a play.
  #layOut(places) {
    const control = (className) => el(this.edit ? "button" : "span", { className, role: this.edit ? null : "img" });
    const row = (player) => Array.from({ length: places[player] }, () => control("card"));
    const seat = (player) =>
      el("div", { className: `seat ${player}` },
        el("span", { className: `badge ${player}` }, player),
        el("span", { className: "name" }), el("span", { className: "spare" }), control("count"));
    this.places = places;
    this.rows = { A: row("A"), B: row("B") };
    this.seats = { A: seat("A"), B: seat("B") };
    this.piles = { left: control("card"), right: control("card") };
    this.root.replaceChildren(
      el("div", { className: "felt" },
        this.seats.B,
        el("div", { className: "row B" }, ...this.rows.B),
        el("div", { className: "piles" }, this.piles.left, this.piles.right),
        el("div", { className: "row A" }, ...this.rows.A),
        this.seats.A));
  }

  #drawSeat(player, table, name) {
    const [, label, spare, count] = this.seats[player].children;
    const cards = table.cards[player];
    const about = table.estimated ? "about " : "";
    label.textContent = name;
    const won = table.winner === player;
    this.seats[player].classList.toggle("winner", won);
    spare.textContent = won ? "★ Winner" : player in table.spit_cards ? `${table.spit_cards[player]} to spit` : "";
    count.hidden = cards === undefined;
    count.replaceChildren(el("small", {}, about), `${cards}`, el("small", {}, cards === 1 ? " card" : " cards"));
    count.ariaLabel = `${name} holds ${about}${cards}`;
    if (this.edit) count.onclick = () => this.edit.count(player);
  }

  #drawCard(element, place, where, label) {
    const { shows, card, size } = place ?? { shows: "empty" };
    let face = [];
    let spoken = { empty: "empty", back: "face down", hidden: "out of sight", face: "not read" }[shows];
    if (card) {
      face = faceOf(card);
      spoken = wordsFor(card);
    } else if (shows === "face" || shows === "hidden") {
      face = ["?"];
    }
    element.className = `card ${card ? "face" : shows}${isRed(card) ? " red" : ""}`;
    element.replaceChildren(...face.map((text) => el("span", {}, text)));
    if (size) element.append(el("span", { className: "size" }, size));
    element.ariaLabel = `${label}: ${spoken}${size ? `, ${size} in the pile` : ""}`;
    if (!this.edit) return;
    element.disabled = !place;
    element.onclick = () => this.edit.card(where, card, label);
  }
}
