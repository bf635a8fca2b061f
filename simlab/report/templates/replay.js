"use strict";
// Users' words reach the page only as text nodes.
const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const steps = unpacked(game.values);
const last = steps.length - 1;
const turnStarts = [...steps.keys()].filter((n) => n === 0 || steps[n].turn !== steps[n - 1].turn);
const ADDRESS_DELAY_MS = 300; // browsers limit how often the address may change
// The longest names first, so that "Red gem" is not taken for "Red".
const cards = game.cards.filter(([, numbers]) => numbers).sort(([a], [b]) => b.length - a.length);
let at = 0;
let addressTimer;

// Equal values come out as one object, so `===` tells what has changed.
function unpacked(entries) {
  const values = [];
  for (const entry of entries) {
    if (Array.isArray(entry)) {
      const [names, ...parts] = entry.map((index) => values[index]);
      values.push(names ? Object.fromEntries(names.map((name, n) => [name, parts[n]])) : parts);
    } else {
      values.push(entry);
    }
  }
  return values[values.length - 1];
}

function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children.filter((child) => child));
  return element;
}

function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child));
  return element;
}

function inColourOf(seat, element) {
  if (seat !== null) element.dataset.seat = seat;
  return element;
}

// Of the card that a text names.
function numbersOf(text) {
  const padded = ` ${text.replace(/[,:()]/g, " ")} `;
  const card = cards.find(([name]) => text === name || padded.includes(` ${name} `));
  return card && make("span", "numbers", ` ${card[1]}`);
}

function bar({ option, value, length, is_chosen }) {
  const filled = make("div", "bar");
  filled.style.width = `${length}%`;
  const mark = make("span", "", is_chosen && "✓");
  if (is_chosen) Object.assign(mark, { role: "img", ariaLabel: "chosen" });
  const words = [mark, make("span", "", make("span", "option", option), numbersOf(option)), make("span", "value", value)];
  return make("li", is_chosen && "chosen", ...words, value && make("div", "track", filled));
}

function narration(told) {
  if (typeof told === "string") return make("p", "", told);
  const remark = told.remark && make("p", told.slipped ? "slip" : "note", told.remark);
  const bars = make("ul", "bars", ...told.bars.map(bar));
  const whose = make("p", "note", "What this player thought each of its options worth:");
  return make("div", "", make("p", "deed", told.deed), remark, whose, bars);
}

function token({ text, seat, is_marked }) {
  const element = is_marked ? make("span", "token marked", "★ ", text) : make("span", "token", text);
  const numbers = numbersOf(text);
  if (numbers) element.title = numbers.textContent.trim();
  return inColourOf(seat, element);
}

function row({ label, text, tokens }) {
  const content = make(text.includes("\n") ? "pre" : "div", "", text, ...tokens.map(token));
  return make("div", "row", label && make("span", "label", label), content);
}

function grid([headings, ...lines]) {
  const head = make("tr", "", ...headings.map((text) => make("th", "", text)));
  const body = lines.map((cells) =>
    make("tr", "", ...cells.map((text, n) => make(n ? "td" : "th", "", text))),
  );
  return make("table", "", make("thead", "", head), make("tbody", "", ...body));
}

function drawing({ title, shapes }) {
  const viewBox = `0 0 ${game.drawing_size} ${game.drawing_size}`;
  const parts = shapes.map(({ element, attributes, text, tip }) =>
    makeSvg(element, attributes, text, tip && makeSvg("title", {}, tip)),
  );
  return makeSvg("svg", { viewBox, role: "img", "aria-label": title }, ...parts);
}

function area(shown) {
  const before = at > 0 && steps[at - 1].areas.find((other) => other.title === shown.title);
  const panels = shown.panels.map((panel) => {
    const element = make(
      "div",
      before && !before.panels.includes(panel) ? "panel changed" : "panel",
      panel.title && make("h3", "", panel.title),
      panel.shapes.length && drawing(panel),
      panel.table.length && grid(panel.table),
      ...panel.rows.map(row),
    );
    return inColourOf(panel.seat, element);
  });
  const laid = make("div", shown.is_track ? "panels squares" : "panels", ...panels);
  const key = shown.key && make("p", "note", shown.key);
  return make("section", "area", make("h2", "", shown.title), laid, key);
}

// Where each button leads from the step that is shown.
const targets = {
  first: () => 0,
  "turn-back": () => turnStarts.filter((start) => start < at).pop() ?? 0,
  back: () => Math.max(at - 1, 0),
  next: () => Math.min(at + 1, last),
  "turn-next": () => turnStarts.find((start) => start > at) ?? last,
  last: () => last,
};

function show(index) {
  at = index;
  const step = steps[at];
  byId("turn").textContent = step.turn;
  const parting = at + 1 === game.parting ? [make("p", "warning", "Here the two games part.")] : [];
  byId("told").replaceChildren(...parting, ...step.told.map(narration));
  byId("table").replaceChildren(...step.areas.map(area));
  byId("count").textContent = `Step ${at + 1} of ${last + 1}`;
  Object.assign(byId("slider"), { max: last + 1, value: at + 1, ariaValueText: step.turn });
  // Not `disabled`, which would take the keyboard's focus away.
  for (const id in targets) byId(id).setAttribute("aria-disabled", targets[id]() === at);
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${at + 1}`), ADDRESS_DELAY_MS);
}

function showAddressed() {
  const number = parseInt(location.hash.slice(1), 10) || 1;
  show(Math.max(0, Math.min(last, number - 1)));
}

for (const id in targets) byId(id).addEventListener("click", () => show(targets[id]()));
byId("slider").addEventListener("input", (event) => show(event.target.valueAsNumber - 1));
window.addEventListener("hashchange", showAddressed);
document.addEventListener("keydown", (event) => {
  const by = event.shiftKey ? "turn-" : "";
  const keys = { ArrowLeft: `${by}back`, ArrowRight: `${by}next`, Home: "first", End: "last" };
  if (event.key in keys && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    show(targets[keys[event.key]]());
  }
});
showAddressed();
