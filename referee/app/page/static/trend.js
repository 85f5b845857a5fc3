"use strict";

const TREND_GAMES = 100; // more dots than this run together

/** A chart of one figure over a player's games: a dot for each, and a line for the running average. */
function trendChart({ label, unit, values, averages }) {
  const svgEl = (tag, attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const text = (value) => `${+value.toFixed(unit === " s" ? 2 : 1)}${unit}`;
  const figure = el("figure", { className: "trend" }, el("figcaption", {}, label), el("b", {}, values.length ? text(averages.at(-1)) : "–"));
  if (!values.length) return figure;
  [values, averages] = [values.slice(-TREND_GAMES), averages.slice(-TREND_GAMES)];
  const most = unit === "%" ? 100 : Math.max(1, ...values, ...averages);
  const points = (list) => list.map((value, game) => `${(100 * (game + 0.5)) / list.length} ${100 - (100 * value) / most}`);
  const said = `${label}: from ${text(averages[0])} to ${text(averages.at(-1))} over ${values.length} games`;
  const svg = svgEl("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": said });
  svg.append(
    svgEl("path", { class: "games", d: points(values).map((point) => `M${point}h0`).join("") }),
    svgEl("path", { d: `M${points(averages).join("L")}h0` }));
  figure.append(el("small", {}, text(most)), svg, el("small", {}, "0"));
  return figure;
}
