// What the page does beyond being read: sorting, values on hover, saving figures, and sliders.
// Text from the report is only ever handled as text, never as markup.
"use strict";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function action(label, onclick) {
  return make("button", { type: "button", className: "action", onclick }, label);
}

// Sorting

const collator = new Intl.Collator("en", { numeric: true });

// A number, a text, or null for a cell without a value.
function sortKey(cell) {
  const text = cell.dataset.value || cell.textContent.trim();
  if (text === "" || text === "n/a") {
    return null;
  }
  const number = Number(text.replace(/^(-?)infinity$/, "$1Infinity"));
  return Number.isNaN(number) ? text : number;
}

// Numbers come before texts, and cells without a value last, in either direction.
function compareKeys(a, b, direction) {
  const kinds = ["number", "string", "object"];
  if (typeof a !== typeof b || a === b) {
    return kinds.indexOf(typeof a) - kinds.indexOf(typeof b);
  }
  return direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

// Each press moves on: ascending, descending, and back to the report's own order.
function sortRows(table, rows, header) {
  const order = { null: "ascending", ascending: "descending" }[header.getAttribute("aria-sort")];
  const headers = Array.from(header.parentNode.cells);
  const column = headers.slice(0, header.cellIndex).reduce((sum, each) => sum + each.colSpan, 0);
  const keyed = rows.map((row) => ({ row, key: sortKey(row.cells[column]) }));
  headers.forEach((each) => each.removeAttribute("aria-sort"));
  if (order) {
    header.setAttribute("aria-sort", order);
    keyed.sort((a, b) => compareKeys(a.key, b.key, order === "ascending" ? 1 : -1));
  }
  const body = make("tbody");
  table.tBodies[0].replaceWith(body);
  keyed.forEach(({ row }) => body.append(row));
}

function enableSorting(table) {
  const rows = Array.from(table.tBodies[0].rows);
  for (const header of table.tHead.rows[0].cells) {
    if (rows.length > 1 && header.textContent !== "") {
      const onclick = () => sortRows(table, rows, header);
      header.append(make("button", { type: "button", onclick }, ...header.childNodes));
    }
  }
}

// Values on hover and focus

const tip = make("div", { className: "tip" });
let pointed = null;

// `place` is where to show it, for a mark as long as a line.
function showValue(mark, place) {
  const gap = 8;
  if (pointed) {
    pointed.classList.remove("pointed");
  }
  pointed = mark;
  const text = mark ? mark.dataset.tip : "";
  if (tip.textContent !== text) {
    tip.textContent = text; // a screen reader speaks each change
  }
  if (mark) {
    mark.classList.add("pointed");
    const box = place || mark.getBoundingClientRect();
    const room = document.documentElement.clientWidth - gap;
    tip.style.left = "0";
    const left = box.left + (box.width - tip.offsetWidth) / 2;
    const above = box.top - tip.offsetHeight - gap;
    tip.style.left = `${Math.max(gap, Math.min(left, room - tip.offsetWidth))}px`;
    tip.style.top = `${above > 0 ? above : box.bottom + gap}px`;
  }
}

// A point is small and may lie under a line, so coming near it is enough. Of equals, the top one.
function nearestPoint(picture, x, y) {
  let nearest = null;
  let reach = 12;
  for (const point of picture.querySelectorAll(".point")) {
    const box = point.getBoundingClientRect();
    const distance = Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    if (distance <= reach + 0.01) {
      [nearest, reach] = [point, distance];
    }
  }
  return nearest;
}

// A figure is one stop for the Tab key; within it, the arrow keys step through the values.
function enableValues(picture) {
  for (const title of picture.querySelectorAll("title")) {
    title.parentNode.dataset.tip = title.textContent;
    title.remove(); // or the browser would show it a second time
  }
  const marks = Array.from(picture.querySelectorAll(".series [data-tip]")).filter((mark) =>
    mark.dataset.tip !== mark.closest(".series").dataset.name); // a line tells only its name
  const visit = (index) => {
    const mark = marks[Math.max(0, Math.min(index, marks.length - 1))];
    mark.scrollIntoView({ block: "nearest", inline: "nearest" });
    showValue(mark);
  };
  picture.onpointermove = picture.onclick = ({ target, x, y }) => {
    const mark = nearestPoint(picture, x, y) || target.closest("[data-tip]");
    showValue(mark, mark && mark.matches(".line") && new DOMRect(x, y));
  };
  picture.onmouseleave = picture.onblur = () => showValue(null);
  if (marks.length === 0) {
    return;
  }
  picture.setAttribute("aria-description", "The left and right arrow keys read each value.");
  picture.onfocus = () => picture.matches(":focus-visible") && visit(0);
  picture.onkeydown = (event) => {
    const at = marks.indexOf(pointed);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: Infinity }[event.key];
    if (next !== undefined && !event.altKey && !event.metaKey) {
      event.preventDefault();
      visit(next);
    }
  };
}

// Saving

// The figure as it now stands, in its own colours on white, whatever the page's are.
function saveFigure(figure) {
  const svg = figure.querySelector("svg").cloneNode(true);
  const ground = document.createElementNS(svg.namespaceURI, "rect");
  Object.entries({ width: "100%", height: "100%", fill: "#fff" }).forEach((attribute) =>
    ground.setAttribute(...attribute));
  svg.prepend(ground);
  for (const mark of svg.querySelectorAll("[data-tip]")) {
    mark.appendChild(document.createElementNS(svg.namespaceURI, "title")).append(mark.dataset.tip);
    delete mark.dataset.tip;
  }
  const text = new XMLSerializer().serializeToString(svg);
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  make("a", { href, download: `${figure.dataset.figure}.svg` }).click();
}

// Sliders

const rounded = (value, digits) => Number(value.toPrecision(digits));

function percent(share) {
  const isExtreme = share < 0.01 || share > 0.999;
  return `${isExtreme ? rounded(100 * share, share < 0.5 ? 2 : 6) : (100 * share).toFixed(1)}%`;
}

// The rule of is_preferred in metric/hull.c: cheaper, or tied and with fewer false positives.
function isPreferred(miss, alarm, challenger, holder) {
  const tie = 1e-12;
  const isClose = (a, b) => Math.abs(a - b) <= tie * Math.max(a, b);
  const gain = miss * challenger.y + alarm * holder.x;
  const loss = miss * holder.y + alarm * challenger.x;
  if (!isClose(gain, loss)) {
    return gain > loss;
  }
  return isClose(challenger.x, holder.x) ?
    challenger.y > holder.y * (1 + tie) : challenger.x < holder.x;
}

// The ends of the line through a point, within the unit square.
function lineEnds({ x, y }, slope) {
  if (slope === 0 || slope === Infinity) {
    return slope === 0 ? [{ x: 0, y }, { x: 1, y }] : [{ x, y: 0 }, { x, y: 1 }];
  }
  return [
    { x: Math.max(0, x - y / slope), y: Math.max(0, y - x * slope) },
    { x: Math.min(1, x + (1 - y) / slope), y: Math.min(1, y + (1 - x) * slope) },
  ];
}

// Returns a function that puts the figure's chosen point and its line somewhere else.
function mover(svg, names, start) {
  const series = (name) =>
    Array.from(svg.querySelectorAll(".series.strong")).find((g) => g.dataset.name === name);
  const pixel = (axis, point) => {
    const [from, to, first, last] = svg.dataset[axis].split(" ").map(Number);
    return first + ((point[axis] - from) / (to - from)) * (last - first);
  };
  const line = series(names.line).querySelector("path");
  const chosen = series(names.point);
  return (point, slope) => {
    const shift = (axis) => pixel(axis, point) - pixel(axis, start);
    const ends = lineEnds(point, slope).map((end) => `${pixel("x", end)} ${pixel("y", end)}`);
    line.setAttribute("d", `M${ends.join("L")}`);
    chosen.setAttribute("transform", `translate(${shift("x")} ${shift("y")})`);
    chosen.querySelector("[data-tip]").dataset.tip =
      `${point.name}\nfalse positives: ${percent(point.x)}\ntrue positives: ${percent(point.y)}`;
  };
}

// A slider on a scale of logarithms, and a box that holds its exact value and takes any other.
function slider(label, name, start, scale, onchange) {
  const reach = Math.max(scale.reach, Math.ceil(Math.abs(scale.position(start || 0.5))));
  const range = make("input", { type: "range", min: -reach, max: reach, step: 0.05 });
  const box = make("input", { type: "number", name, min: 0, step: "any" });
  const follow = () => {
    range.value = Math.max(-reach, Math.min(scale.position(box.valueAsNumber), reach));
    range.setAttribute("aria-valuetext", box.value);
  };
  const shown = String(rounded(start, 4));
  const reset = () => {
    box.value = shown;
    box.dataset.exact = start;
    follow();
  };
  range.oninput = () => {
    box.value = scale.value(range.valueAsNumber);
    box.oninput();
  };
  box.oninput = (event) => {
    box.dataset.exact = box.valueAsNumber;
    if (event) {
      follow();
    }
    range.setAttribute("aria-valuetext", box.value);
    onchange();
  };
  [range, box].forEach((input) => input.setAttribute("aria-label", label));
  reset();
  const element = make("div", { className: "slider" }, make("span", {}, label), range, box);
  return { element, reset, value: () => Number(box.dataset.exact) };
}

const costScale = { reach: 3, position: Math.log10, value: (at) => rounded(10 ** at, 2) };
const shareScale = {
  reach: 3,
  position: (share) => Math.log10(share / (1 - share)),
  value: (at) => {
    const rarer = rounded(1 / (1 + 10 ** Math.abs(at)), 2);
    return at > 0 ? rounded(1 - rarer, 15) : rarer;
  },
};

function cheapest(points, share, fp, fn) {
  return points.reduce((holder, point) =>
    (isPreferred(share * fn, (1 - share) * fp, point, holder) ? point : holder));
}

function enableSliders(list) {
  const { data, points } = readChoices(list);
  const start = cheapest(points, data.share, data.fp, data.fn);
  const move = mover(list.parentNode.querySelector("svg"), list.dataset, start);
  const output = make("output");
  const sliders = [
    slider("Share of positives", "share", data.share, shareScale, update),
    slider("Cost of a false positive", "fp", data.fp, costScale, update),
    slider("Cost of a missed positive", "fn", data.fn, costScale, update),
  ];
  function update() {
    const [share, fp, fn] = sliders.map((each) => each.value());
    if (!(share > 0 && share < 1 && fp >= 0 && fn >= 0 && fp + fn > 0)) {
      output.textContent = "Give a share between 0 and 1, and costs from 0 up, not both 0.";
      return;
    }
    const best = cheapest(points, share, fp, fn);
    const cost = share * (fn * (1 - best.y) + data.tp) + (1 - share) * (fp * best.x + data.tn);
    move(best, fn > 0 ? ((1 - share) / share) * (fp / fn) : Infinity);
    output.replaceChildren(make("b", {}, `Best: ${best.name}`),
      `Here it finds ${percent(best.y)} of the positives, wrongly flags ${percent(best.x)} of ` +
      `the negatives and costs ${rounded(cost, 4)} a case. Only this figure follows the sliders.`);
  }
  const reset = action("Reset", () => {
    sliders.forEach((each) => each.reset());
    update();
  });
  const controls = sliders.map((each) => each.element);
  const panel = make("div", { className: "sliders" }, output, ...controls, reset);
  list.after(make("div", { className: "abreast" }, list.previousElementSibling, panel));
  update();
}

function readChoices(list) {
  const keys = ["share", "fp", "fn", "tn", "tp"];
  return {
    data: Object.fromEntries(keys.map((key) => [key, Number(list.dataset[key])])),
    points: Array.from(list.children, ({ textContent, dataset }) =>
      ({ name: textContent, x: Number(dataset.x), y: Number(dataset.y) })),
  };
}

tip.setAttribute("role", "status");
document.body.append(tip);
document.addEventListener("keydown", (event) => event.key === "Escape" && showValue(null));
document.addEventListener("scroll", () => showValue(pointed), true);
document.querySelectorAll("table").forEach(enableSorting);
document.querySelectorAll(".picture").forEach(enableValues);
document.querySelectorAll("figure[data-figure]").forEach((figure) =>
  figure.append(action("Save as SVG", () => saveFigure(figure))));
document.querySelectorAll(".choices").forEach(enableSliders);

// Folds open for printing, and close again after it.
window.addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  const show = (open) => closed.forEach((fold) => Object.assign(fold, { open }));
  show(true);
  window.addEventListener("afterprint", () => show(false), { once: true });
});
