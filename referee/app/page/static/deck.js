"use strict";

const DOING = {
  cutting: "Cutting out the cards…",
  checking: "Checking the cards…",
  examining: "Seeing how well I read them now…",
  learning: "Learning your deck…",
};
const dialog = $("#card-dialog");
const percent = (share) => `${Math.floor(100 * share)}%`;

let state = null;
let drawn = null;
let photos = []; // of the whole deck, so that another can be added to them
let isAdding = false;
let chosen = null; // the cell in the dialog
let fileIsFor = null;

async function act(asking) {
  dialog.close();
  showError($("#problem"), null);
  const { error } = await asking;
  showError($("#problem"), error);
  return !error;
}

async function useFiles(files, card) {
  if (!files.length) return;
  if (card) return act(sendPhotos(files.slice(0, 1), card));
  const all = [...(isAdding ? photos : []), ...files];
  if (await act(sendPhotos(all))) [photos, isAdding] = [all, false];
}

function chooseFiles(card) {
  fileIsFor = card;
  $("#file").click();
}

async function shoot(card) {
  const picture = await (await request("deck-camera.jpg")).blob();
  useFiles([new File([picture], "the picture")], card);
}

function openCard(cell) {
  chosen = cell;
  const name = nameAt(cell.place);
  setText("#card-title", OTHERS[name] ?? signOf(name));
  openDialog(dialog);
  setText("#card-fault", troubleWith(cell));
  setText("#vouch", `Yes, it is ${signOf(name)}`);
  $("#vouch").hidden = !cell.has_picture || !needsFixing(cell);
  $("#naming").hidden = $("#card-dialog img").hidden = !cell.has_picture;
  if (cell.has_picture) $("#card-dialog img").src = pictureOf(cell.place, state.version);
}

function drawKnown() {
  const forget = (name) => askFirst(`Forget ${name}?`, "You would have to teach it again.", "Forget it", () => ask("deck-remove", { name }), true);
  $("#known").hidden = !state.known.length;
  $("#known ul").replaceChildren(...state.known.map((name) =>
    el("li", { className: "panel" }, el("span", {}, name), el("button", { onclick: () => forget(name) }, "Forget"))));
}

function drawVerdict(cells) {
  const marked = cells.filter(needsFixing).length;
  setText("#verdict", marked ? `${marked} marked ${marked > 1 ? "cards need" : "card needs"} you. Click to put one right.` : "Click any that is wrong.");
  $("#teach").disabled = marked > 0;
  $("#add").hidden = !photos.length || cells.filter(({ fault }) => fault === "missing").length < 13;
  $("[name=deck]").value ||= state.new_name;
}

function drawResult({ name, before, after, weak }) {
  setText("#outcome", name ? `I have learned ${name}` : "I read this deck well already");
  const still = weak ? ` I still often misread ${weak}: a sharper picture may help.` : "";
  setText("#figures", name
    ? `In made-up views of these cards I now read ${percent(after)} right, where I read ${percent(before)}. I will use this deck whenever its cards are on the table.${still}`
    : `In made-up views of these cards I read ${percent(before)} right, so there is nothing to learn. If I misread them in play, add light or bring the camera closer.`);
}

function draw() {
  const { work, sheet, result, has_camera, has_game } = state;
  const screen = work ? "working" : result ? "result" : sheet && !isAdding ? "sheet" : "lay-out";
  for (const each of document.querySelectorAll("[data-screen]")) each.hidden = each.dataset.screen !== screen;
  for (const each of document.querySelectorAll(".camera, #shoot, #shoot-one")) each.hidden = !has_camera;
  $("#use-camera").hidden = has_camera || has_game;
  if (work) {
    const [stage, done] = work;
    setText("#doing", DOING[stage]);
    done === null ? $("progress").removeAttribute("value") : ($("progress").value = done);
    $("#stop").hidden = stage !== "learning";
  }
  if (sheet) drawVerdict(sheet);
  if (result) drawResult(result);
  const now = JSON.stringify([state.version, state.known, Boolean(sheet)]);
  if (drawn === now) return;
  drawn = now;
  drawKnown();
  drawSheet($("#sheet"), sheet ?? [], state.version, openCard);
}

async function showCamera() {
  const canvas = [...document.querySelectorAll(".camera")].find((each) => each.offsetParent);
  if (canvas) await drawPicture(canvas, "deck-camera.jpg");
}

async function follow() {
  for (; ; await sleep(200)) {
    if (document.hidden) continue; // a hidden tab keeps no camera on
    const answer = await ask("deck.json");
    if (answer.gone) await reconnect(() => showError($("#problem"), answer.error)).then(() => showError($("#problem"), null));
    else if (answer.left) return location.replace("../");
    else {
      state = answer;
      draw();
      await showCamera().catch(() => {});
    }
  }
}

async function goBack() {
  if (state?.result) await ask("deck-start-again", {});
  if (!state?.has_game) await ask("leave", {});
  else if (location.hash === "#paused" && (await ask("state")).paused) await ask("pause", {});
  location.assign("./");
}

drawLayOut($("#drawing"));
drawNames($("#names"), (name) => act(ask("deck-rename", { place: chosen.place, name })));
$("#vouch").onclick = () => act(ask("deck-rename", { place: chosen.place, name: chosen.place }));
$("#shoot").onclick = () => shoot(null);
$("#shoot-one").onclick = () => shoot(nameAt(chosen.place));
$("#choose").onclick = () => chooseFiles(null);
$("#choose-one").onclick = () => chooseFiles(nameAt(chosen.place));
$("#file").onchange = ({ target }) => {
  useFiles([...target.files], fileIsFor);
  target.value = "";
};
takeDrops((files) => useFiles(files, dialog.open ? nameAt(chosen.place) : null));
$("#add").onclick = () => (isAdding = true);
$("#start-again").onclick = () => act(ask("deck-start-again", {}));
$("#stop").onclick = () => ask("deck-stop", {});
$("#done").onclick = goBack;
$("#back").onclick = () => (isAdding ? (isAdding = false) : goBack());
onSubmit($("[data-screen=sheet]"), () => act(ask("deck-teach", { name: $("[name=deck]").value })));
follow();
