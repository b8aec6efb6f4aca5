// Gives a chart's values as a table, for a keyboard, a screen reader or a spreadsheet.
"use strict";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const cell = (value) => (value === null ? "" : (Math.abs(value) < 1000 ? plain : whole).format(value));
const seriesNames = (spec) => spec.series.map(({ name }) => name);
const valuesAt = (spec, index) => spec.series.map(({ values }) => cell(values[index]));

function stepsTable(spec) {
  return [[spec.step, ...seriesNames(spec)], ...spec.steps.map((step, index) => [step, ...valuesAt(spec, index)])];
}

// For each shape of chart, its headings and then its rows.
const TABLES = {
  bars: (spec) => [
    ["Name", ...seriesNames(spec), "Note"],
    ...spec.rows.map((row, index) => [markedLabel(row), ...valuesAt(spec, index), row[1]]),
  ],
  intervals: (spec) => [
    ["Pair", "Difference", "From", "To", "Verdict"],
    ...spec.rows.map((row, index) => [
      markedLabel(row),
      ...[spec.difference, spec.ci_low, spec.ci_high].map((values) => cell(values[index])),
      spec.verdicts[index],
    ]),
  ],
  histogram: (spec) => [
    ["Range", ...seriesNames(spec)],
    ...spec.series[0].values
      .map((_, index) => [binName(spec, index), ...valuesAt(spec, index)])
      .filter(([, ...counts]) => counts.some(Boolean)),
  ],
  lines: stepsTable,
  columns: stepsTable,
};

function addCell(row, text, scope) {
  const element = row.appendChild(document.createElement(scope ? "th" : "td"));
  element.textContent = text;
  if (scope) element.scope = scope;
}

// It is made when first opened, so that the file holds each value once.
function fillTable(details) {
  if (details.querySelector("table")) return;
  const spec = JSON.parse(details.parentElement.querySelector(".chart").dataset.chart);
  const [headings, ...rows] = TABLES[spec.type](spec);
  const table = details.appendChild(document.createElement("table"));
  table.className = "figures";
  table.createCaption().textContent = [spec.axis, ...(spec.marks ?? []).map(([label]) => label)].join("; ");
  const head = table.createTHead().insertRow();
  for (const heading of headings) addCell(head, heading, "col");
  const body = table.createTBody();
  for (const texts of rows) {
    const row = body.insertRow();
    for (const [index, text] of texts.entries()) addCell(row, text, index === 0 && "row");
  }
}
