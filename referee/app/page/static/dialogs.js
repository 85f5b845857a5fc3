"use strict";

function correctCard(where, shown, label) {
  const dialog = $("#card-dialog");
  const choice = (card) =>
    el("button", {
      ariaLabel: wordsFor(card),
      ariaCurrent: card === shown,
      autofocus: card === shown,
      onclick: () => send(dialog, "card", { card, was: shown, ...where }),
    }, card === "joker" ? "★ Joker" : faceOf(card).join("\n"));
  const ranks = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
  $("#card-title").textContent = `${label}: which card is on top?`;
  $("#deck").replaceChildren(...[..."SHCD"].map((suit) =>
    el("div", { className: "DH".includes(suit) ? "red" : "" }, ...ranks.map((rank) => choice(rank + suit)))), choice("joker"));
  openDialog(dialog);
}

function correctCount(player, name, cards) {
  const dialog = $("#count-dialog");
  const input = dialog.querySelector("input");
  $("#count-title").textContent = `How many cards does ${name} hold?`;
  input.value = cards;
  onSubmit(dialog, () => send(dialog, "count", { player, cards: input.valueAsNumber }));
  openDialog(dialog);
  input.select();
}

function giveCounts(names, cards) {
  const dialog = $("#starting-dialog");
  const form = dialog.querySelector("form");
  for (const player of "AB") {
    form[player].previousSibling.textContent = names[player];
    form[player].value = cards[player] ?? "";
  }
  onSubmit(dialog, () => send(dialog, "starting-counts", { A: form.A.valueAsNumber, B: form.B.valueAsNumber }));
  openDialog(dialog);
  form.A.select();
}

function showTicks(fieldset, name, choices, isTicked) {
  fieldset.replaceChildren(fieldset.querySelector("legend"), ...choices.map(([value, text]) =>
    el("label", { className: "tick" }, el("input", { type: "checkbox", name, value, checked: isTicked(value) }), text)));
}

async function setUp() {
  const dialog = $("#set-up-dialog");
  const form = dialog.querySelector("form");
  const offer = await ask("set-up");
  if (offer.gone || dialog.open) return;
  const { chosen } = offer;
  for (const name of ["camera", "deck", "voice"]) {
    form[name].replaceChildren(...offer[name].map(([value, text]) => el("option", { value }, text)));
    form[name].value = chosen[name];
  }
  for (const player of "AB") form[player].value = chosen.names[player];
  form.record.checked = chosen.record;
  $("#rules").hidden = $("#remembered").hidden = offer.is_demo;
  showTicks($("#rules"), "rules", offer.rules, (rule) => chosen.rules.includes(rule));
  showTicks($("#call-kinds"), "calls", offer.calls, (kind) => !chosen.calls_off.includes(kind));

  dialog.onclose = () => ask("voice", { voice: chosen.voice }); // a voice that was only tried
  onSubmit(dialog, async () => {
    const choices = {
      names: { A: form.A.value, B: form.B.value },
      camera: form.camera.value,
      deck: form.deck.value,
      voice: form.voice.value,
      rules: new FormData(form).getAll("rules"),
      calls_off: [...form.calls].filter((tick) => !tick.checked).map((tick) => tick.value),
      record: form.record.checked,
    };
    if (!(await send(dialog, "set-up", choices, false))) return;
    dialog.onclose = null;
    dialog.close();
  });
  $("#test-sound").onclick = () => send(dialog, "voice", { voice: form.voice.value, test: true }, false);
  openDialog(dialog);
}
