"use strict";

/** One game's timeline, with its table and its clips. */
class Timeline {
  chosen = -1;

  constructor(article, tables) {
    this.find = (selector) => article.querySelector(`.game ${selector}`);
    this.tables = tables;
    this.list = this.find(".timeline");
    this.items = [...this.list.querySelectorAll("[data-title]")];
    this.diagram = new Diagram(this.find(".diagram"));
    this.replay = new Replay(this.find(".replay"));
    this.items.forEach((item, index) => item.addEventListener("click", () => this.choose(index, true)));
    this.find(".kind").onchange = this.find(".player").onchange = () => this.filter();
    this.find(".previous").onclick = () => this.step(-1);
    this.find(".next").onclick = () => this.step(1);
    this.find(".mistake button").onclick = () => this.saveMistake();
    this.filter();
  }

  /** A clip is too short to referee again. The live page round this report has the minutes before it. */
  saveMistake() {
    const call = this.find(`[data-clip="${this.chosen}"]`).dataset.name;
    if (window.frameElement && parent.saveMistake) return parent.saveMistake({ call }, this.find(".chosen").textContent);
    this.find(".mistake span").textContent = this.items[this.chosen].querySelector("time").textContent;
    this.find(".mistake p").hidden = false;
  }

  get clipIsInSight() {
    const { top, bottom } = this.replay.video.getBoundingClientRect();
    const middle = (top + bottom) / 2;
    return middle > 0 && middle < innerHeight; // a hidden one has no size
  }

  /** -1 chooses none. */
  choose(index, play = false) {
    if (this.chosen >= 0) Object.assign(this.items[this.chosen].firstChild, { ariaCurrent: null, tabIndex: -1 });
    this.chosen = index;
    const { list, items: { [index]: item } } = this;
    const clip = this.find(`[data-clip="${index}"]`);
    this.find(".replay").hidden = this.find(".mistake").hidden = !clip;
    this.find(".mistake p").hidden = true;
    this.find(".no-clip").hidden = !!clip;
    this.find(".diagram").style.visibility = item ? "" : "hidden";
    this.find(".chosen").textContent = item ? `${item.querySelector("time").textContent} · ${item.querySelector(".text").textContent}` : "";
    if (clip) this.replay.show(JSON.parse(clip.textContent), play);
    else this.replay.stop();
    if (!item) return;
    Object.assign(item.firstChild, { ariaCurrent: true, tabIndex: 0 });
    // scrollIntoView would move the whole page too.
    list.scrollTop = Math.min(item.offsetTop, Math.max(list.scrollTop, item.offsetTop + item.offsetHeight - list.clientHeight));
    const { table, pile } = this.tables.events[index];
    this.diagram.draw(table, this.tables.names, pile);
    if (play) this.find(clip ? ".evidence" : ".diagram").scrollIntoView({ block: "nearest" });
  }

  step(direction) {
    let index = this.chosen + direction;
    while (this.items[index]?.hidden) index += direction;
    if (this.items[index]) this.choose(index);
  }

  filter() {
    const [kind, player] = [this.find(".kind").value, this.find(".player").value];
    for (const item of this.items) {
      const isOfKind = !kind || (kind === "call" ? "call" in item.dataset : item.dataset.title === kind);
      item.hidden = !isOfKind || (player !== "" && item.dataset.player !== player);
    }
    const first = this.items.findIndex((item) => !item.hidden);
    this.find(".none").hidden = first >= 0;
    if (this.items[this.chosen]?.hidden !== false) this.choose(first);
  }

  /** Keys work wherever the focus is, except on a control that has its own use for them, or once the page is past the timeline. */
  press(event) {
    const rows = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (rows && event.target.closest(".coaching")) {
      stepCoaching(event.target, rows);
    } else if (rows && this.chosen >= 0 && !event.target.matches("select") && this.list.getBoundingClientRect().bottom > 0) {
      this.step(rows);
      this.items[this.chosen].firstChild.focus({ preventScroll: true });
      this.list.scrollIntoView({ block: "nearest" });
    } else if (frames && this.clipIsInSight && !event.target.matches("select")) {
      this.replay.step(frames);
    } else if (this.ownsSpace(event)) {
      if (!event.repeat) this.replay.playOrPause();
    } else {
      return;
    }
    event.preventDefault();
  }

  ownsSpace({ key, target }) {
    return key === " " && this.clipIsInSight && (this.list.contains(target) || !target.matches("button, select, summary"));
  }
}

/** Moves the focus up or down the headings, and the findings that are open. */
function stepCoaching(from, direction) {
  const stops = [...from.closest(".coaching").querySelectorAll("summary, details[open] [data-finding]")];
  stops[stops.indexOf(from) + direction]?.focus();
}

/** Each finding opens the table, as it was then, beneath itself. */
function attachCoaching(article, { findings, names }) {
  const root = el("div", { className: "diagram" });
  let open = null;
  for (const button of article.querySelectorAll("[data-finding]")) {
    button.ariaExpanded = false;
    button.onclick = () => {
      if (open) open.ariaExpanded = false;
      open = open === button ? null : button;
      if (!open) return root.remove();
      const { table, pile, player, place } = findings[button.dataset.finding];
      const diagram = new Diagram(root);
      diagram.draw(table, names, pile);
      diagram.rows[player][place]?.classList.add("marked");
      button.ariaExpanded = true;
      button.after(root);
      root.scrollIntoView({ block: "nearest" });
    };
  }
}

const articles = [...document.querySelectorAll("article")];
const timelines = new Map();
let timeline = null;

function showGame(number) {
  const article = articles[number - 1] ?? articles[0];
  timeline?.replay.stop();
  for (const each of articles) each.hidden = each !== article;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${article.id}`;
  if (!timelines.has(article)) {
    const tables = JSON.parse(article.querySelector(".tables").textContent);
    timelines.set(article, new Timeline(article, tables));
    attachCoaching(article, tables);
  }
  timeline = timelines.get(article);
}

document.documentElement.classList.add("scripted");
document.querySelectorAll("nav a").forEach((link, index) => {
  link.onclick = (event) => {
    event.preventDefault();
    showGame(index + 1);
  };
});
showGame(+location.hash.replace("#game-", ""));
document.addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || event.altKey || timeline.press(event));
// Firefox clicks a button when Space is released, whatever became of the press.
document.addEventListener("keyup", (event) => timeline.ownsSpace(event) && event.preventDefault());
