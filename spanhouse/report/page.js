// Draws the charts of the sections that are open, and again when their width changes.
"use strict";

const drawnWidths = new WeakMap();
let drawing = Promise.resolve();

async function drawChangedCharts() {
  const charts = [...document.querySelectorAll(".experiment[open] .chart")];
  const widths = charts.map((chart) => chart.parentElement.clientWidth);
  for (const [index, chart] of charts.entries()) {
    if (drawnWidths.get(chart) !== widths[index]) await drawChart(chart, widths[index]).catch(console.error);
    drawnWidths.set(chart, widths[index]);
  }
}

// One pass at a time, or two could draw into the same element.
function drawOpenSections() {
  drawing = drawing.then(drawChangedCharts);
  return drawing;
}

async function reveal(anchor) {
  const target = document.getElementById(anchor.slice(1));
  target?.closest("details")?.setAttribute("open", "");
  await drawOpenSections();
  target?.scrollIntoView();
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(drawOpenSections, 150);
});
document.addEventListener("toggle", drawOpenSections, true);
document.addEventListener("click", (event) => event.target.hash && reveal(event.target.hash));
reveal(location.hash);
