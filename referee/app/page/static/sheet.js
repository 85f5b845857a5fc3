"use strict";

const CARDS = [..."CDHS"].flatMap((suit) => ["A", 2, 3, 4, 5, 6, 7, 8, 9, 10, "J", "Q", "K"].map((rank) => rank + suit));
const OTHERS = { back: "The back", joker: "A joker", spare: "Not needed" };

const nameAt = (place) => place.split(" ")[0];
const signOf = (name) => (CARDS.includes(name) ? faceOf(name).join("") : name);
const inkOf = (name) => (/[DH]$/.test(name) ? "red" : "");
const needsFixing = ({ fault, looks_like }) => Boolean(fault || looks_like);
const pictureOf = (place, version) => `deck-card.jpg?${new URLSearchParams({ place, version })}`;

function drawLayOut(drawing) {
  drawing.append(
    ...CARDS.map((name) => el("span", { className: inkOf(name) }, ...faceOf(name).map((part) => el("b", {}, part)))),
    el("span", { className: "back" }), el("span", {}, "★"));
}

/** The contact sheet: each cut-out under the name that it will be learned by. */
function drawSheet(root, cells, version, onChoose) {
  root.replaceChildren(...cells.map((cell) => {
    const name = nameAt(cell.place);
    const button = el("button", { className: needsFixing(cell) ? "marked" : "", onclick: () => onChoose(cell) },
      signOf(name) + (needsFixing(cell) ? " ?" : ""),
      cell.has_picture ? el("img", { src: pictureOf(cell.place, version), alt: "" }) : el("span", { className: "gap" }));
    button.dataset.place = cell.place;
    return button;
  }));
}

function troubleWith({ place, fault, looks_like }) {
  if (looks_like) return `This looks like ${looks_like === "joker" ? "a joker" : signOf(looks_like)}. Does it stand in for ${signOf(place)}?`;
  if (fault === "missing") return "I did not find this card. If it is among the spare ones, click it there.";
  const words = (fault ?? "").replace(/^[a-z ]+: /, "").replace(/\b(10|[2-9AJQK])[CDHS]\b/g, signOf);
  return words && `${words[0].toUpperCase()}${words.slice(1)}.`;
}

function drawNames(root, onChoose) {
  root.append(
    ...CARDS.map((name) => el("button", { className: inkOf(name), onclick: () => onChoose(name) }, signOf(name))),
    ...Object.entries(OTHERS).map(([name, words]) => el("button", { className: "other", onclick: () => onChoose(name) }, words)));
}
