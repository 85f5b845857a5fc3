"use strict";

const CORNERS = [["A", "A's near left"], ["A", "A's near right"], ["B", "Far right"], ["B", "Far left"]];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const picture = new CameraPicture($("#picture"));
const form = $("form");
let corners = [[0.25, 0.9], [0.75, 0.9], [0.75, 0.1], [0.25, 0.1]];
let byHand = false;
let saved = null; // the corners that the message about saving is true of
const within = (share) => clamp(share, 0, 1);
const seats = [..."AB"].map((player) => el("span", { className: `seat-name ${player}` }));

function draw() {
  $("#outline").setAttribute("d", `M${corners.join("L")}Z`);
  handles.forEach((handle, index) => {
    // A corner beyond the picture keeps its handle at the edge, within reach.
    [handle.style.left, handle.style.top] = corners[index].map((share) => `${within(share) * 100}%`);
  });
  // Each name stands just outside its player's edge, clear of the cards and their labels.
  const middles = [0, 2].map((first) => [0, 1].map((axis) => (corners[first][axis] + corners[first + 1][axis]) / 2));
  seats.forEach((seat, index) => {
    const outside = middles[index].map((share, axis) => share + 0.17 * (share - middles[1 - index][axis]));
    [seat.style.left, seat.style.top] = outside.map((share) => `${clamp(share, 0.05, 0.95) * 100}%`);
  });
  if (saved?.flat().some((share, index) => Math.abs(share - corners.flat()[index]) > 0.003)) forgetSaving();
}

function forgetSaving() {
  saved = null;
  $("#saved").textContent = $(".error").textContent = "";
  $("#replace").hidden = true;
}

async function save(replace) {
  const sent = structuredClone(corners);
  forgetSaving();
  const { command, exists } = await tell("profile", { name: form.profile.value, corners: sent, replace });
  saved = sent;
  $("#replace").hidden = !exists;
  if (command) $("#saved").append("✓ Saved. Play with it: ", el("code", {}, command));
}

function move(index, x, y) {
  byHand = true;
  corners[index] = [within(x), within(y)];
  draw();
}

async function tell(path, body) {
  const answer = await ask(path, body);
  $(".error").textContent = answer.error ?? "";
  return answer;
}

const tryCorners = () => byHand && tell("area", { corners });

const handles = CORNERS.map(([player, name], index) => {
  const handle = el("button", { type: "button", className: `handle ${player}`, ariaLabel: `${name} corner` }, player);
  handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = $("#picture").getBoundingClientRect();
    move(index, (event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
  };
  handle.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const step = event.shiftKey ? 0.02 : 0.004;
    move(index, ...corners[index].map((share, axis) => share + ARROWS[event.key][axis] * step));
  };
  handle.onpointerup = tryCorners;
  handle.onkeyup = (event) => event.key in ARROWS && tryCorners();
  return handle;
});

$("#swap").onclick = () => {
  byHand = true;
  corners = [...corners.slice(2), ...corners.slice(0, 2)];
  draw();
  tryCorners();
};
$("#automatic").onclick = async () => {
  await tell("area", { corners: null });
  byHand = false;
};
form.onsubmit = (event) => {
  event.preventDefault();
  save(false);
};
form.profile.oninput = forgetSaving;
$("#replace").onclick = () => save(true);

async function follow() {
  for (; ; await sleep(200)) {
    const state = await ask("state");
    if (state.gone) {
      await reconnect(() => ($("#phase").textContent = "The referee has stopped"));
      continue;
    }
    if (!form.profile.defaultValue) form.profile.defaultValue = state.name;
    if (state.corners && !byHand) corners = state.corners;
    [seats[0].textContent, seats[1].textContent] = [state.names.A, state.names.B];
    picture.marks = state.marks;
    $("#stage").style.setProperty("--shape", picture.canvas.width / picture.canvas.height);
    const phase = byHand ? "Set by hand" : state.corners ? "Rows found" : "Looking for the rows";
    if ($("#phase").textContent !== phase) $("#phase").textContent = phase;
    showAdvice($("#advice"), state.advice);
    draw();
  }
}

$("#stage").append(...seats, ...handles);
draw();
follow();
