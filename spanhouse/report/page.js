// Draws the charts that can be seen, follows links into folded parts, copies commands and unfolds the page for paper.
"use strict";

// Two charts fit side by side on A4 or Letter.
const PRINTED_WIDTH = 330;
const drawnWidths = new WeakMap();
let drawing = Promise.resolve();
// What was opened for printing, or null while the page is on the screen.
let openedForPaper = null;

async function drawAtWidth(chart, width) {
  if (drawnWidths.get(chart) !== width) await drawChart(chart, width).catch(console.error);
  drawnWidths.set(chart, width);
}

async function drawChangedCharts() {
  const charts = [...document.querySelectorAll(".chart")].filter((chart) => !chart.closest("details:not([open])"));
  const widths = charts.map((chart) => (openedForPaper ? PRINTED_WIDTH : chart.parentElement.clientWidth));
  for (const [index, chart] of charts.entries()) await drawAtWidth(chart, widths[index]);
}

// One pass at a time, or two could draw into the same element.
function drawOpenCharts() {
  drawing = drawing.then(drawChangedCharts);
  return drawing;
}

// Firefox prints without waiting for a chart, so those that only paper will show are drawn ahead, with pauses between.
async function drawAheadForPaper() {
  for (const chart of document.querySelectorAll("details[data-prints] .chart")) {
    if (chart.closest("details:not([data-prints])")) continue;
    await (drawing = drawing.then(() => drawnWidths.has(chart) || drawAtWidth(chart, PRINTED_WIDTH)));
    await new Promise((resume) => setTimeout(resume, 20));
  }
}

async function reveal(anchor) {
  const target = document.getElementById(anchor.slice(1));
  for (let folded; (folded = target?.closest("details:not([open])")); ) folded.open = true;
  await drawOpenCharts();
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}

function follow(link) {
  // The entry that Back returns to then names where the reader was.
  const origin = link.closest(".finding, .panel, #news, #overview");
  if (origin) history.replaceState(null, "", `#${origin.id}`);
  reveal(link.hash);
}

// The command stays selected, for a browser that does not let a page use the clipboard.
async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  const isCopied = await navigator.clipboard?.writeText(command.textContent).then(() => true, () => false);
  button.textContent = isCopied ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// The browser counts its pages after `beforeprint`, so this is the last moment at which the page may grow.
addEventListener("beforeprint", () => {
  openedForPaper ??= [...document.querySelectorAll("details[data-prints]:not([open])")];
  for (const folded of openedForPaper) folded.open = true;
  drawOpenCharts();
});
addEventListener("afterprint", () => {
  for (const folded of openedForPaper ?? []) folded.open = false;
  openedForPaper = null;
  drawOpenCharts();
});

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawOpenCharts, 150);
});
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("toggle", ({ target }) => (target.matches(".values") ? fillTable(target) : drawOpenCharts()), true);
addEventListener("click", ({ target }) => {
  if (target.matches("a[href^='#']")) follow(target);
  if (target.matches(".copy")) copy(target);
});
reveal(location.hash).then(drawAheadForPaper);
