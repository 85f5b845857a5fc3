"use strict";

const CORNERS = [["A", "A's near left"], ["A", "A's near right"], ["B", "Far right"], ["B", "Far left"]];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const picture = new CameraPicture($("#picture"));
const form = $("form");
let corners = [[0.25, 0.9], [0.75, 0.9], [0.75, 0.1], [0.25, 0.1]];
let byHand = false;
const within = (share) => Math.max(0, Math.min(1, share));

function draw() {
  $("#outline").setAttribute("d", `M${corners.join("L")}Z`);
  handles.forEach((handle, index) => {
    // A corner beyond the picture keeps its handle at the edge, within reach.
    [handle.style.left, handle.style.top] = corners[index].map((share) => `${within(share) * 100}%`);
  });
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

const tryCorners = () => byHand && tell("/area", { corners });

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

$("#turn").onclick = () => {
  byHand = true;
  corners.push(corners.shift());
  draw();
  tryCorners();
};
$("#automatic").onclick = async () => {
  await tell("/area", { corners: null });
  byHand = false;
};
form.onsubmit = async (event) => {
  event.preventDefault();
  const { command } = await tell("/profile", { name: form.profile.value, corners });
  $("#saved").replaceChildren(...(command ? ["✓ Saved. Play with it: ", el("code", {}, command)] : []));
};

async function follow() {
  for (; ; await sleep(200)) {
    const state = await ask("/state");
    if (state.gone) break;
    if (!form.profile.defaultValue) form.profile.defaultValue = state.name;
    if (state.corners && !byHand) corners = state.corners;
    picture.marks = state.marks;
    $("#stage").style.setProperty("--shape", picture.canvas.width / picture.canvas.height);
    const phase = byHand ? "Set by hand" : state.corners ? "Rows found" : "Looking for the rows";
    if ($("#phase").textContent !== phase) $("#phase").textContent = phase;
    showAdvice($("#advice"), state.advice);
    draw();
  }
  picture.running = false;
  $("#phase").textContent = "The referee has stopped";
}

$("#stage").append(...handles);
draw();
follow();
