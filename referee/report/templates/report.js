"use strict";

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const diagram = new Diagram(byId("diagram"));
const replay = new Replay(byId("replay"));
const items = [...document.querySelectorAll("#timeline li[data-title]")];
let chosen = -1;

function choose(index, play = false) {
  if (chosen >= 0) Object.assign(items[chosen].firstChild, { ariaCurrent: null, tabIndex: -1 });
  chosen = index;
  const item = items[index];
  const list = byId("timeline");
  const clip = byId(`clip-${index}`);
  Object.assign(item.firstChild, { ariaCurrent: true, tabIndex: 0 });
  // scrollIntoView would move the whole page too.
  list.scrollTop = Math.min(item.offsetTop, Math.max(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight));
  diagram.draw(game.steps[index].table, game.names, game.steps[index].pile);
  byId("chosen").textContent = `${item.querySelector("time").textContent} · ${item.querySelector(".text").textContent}`;
  byId("replay").hidden = !clip;
  byId("no-clip").hidden = !!clip;
  if (clip) replay.show(JSON.parse(clip.textContent), play);
  else replay.stop();
}

function step(direction) {
  let index = chosen + direction;
  while (items[index]?.hidden) index += direction;
  if (items[index]) choose(index);
}

function filter() {
  const [kind, player] = [byId("kind").value, byId("player").value];
  for (const item of items) {
    const isOfKind = !kind || (kind === "clip" ? "clip" in item.dataset : item.dataset.title === kind);
    item.hidden = !isOfKind || (player !== "" && item.dataset.player !== player);
  }
  const first = items.findIndex((item) => !item.hidden);
  byId("none").hidden = first >= 0;
  if (first >= 0 && items[chosen]?.hidden !== false) choose(first);
}

items.forEach((item, index) => item.addEventListener("click", () => choose(index, true)));
byId("kind").onchange = byId("player").onchange = filter;
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("timeline").addEventListener("keydown", (event) => {
  if (chosen < 0 || !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  const rows = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (rows) step(rows);
  else if (!byId("replay").hidden) replay.step(event.key === "ArrowLeft" ? -1 : 1);
  items[chosen].firstChild.focus({ preventScroll: true });
});
filter();
