// Turns the five shapes of chart in charts.py into Vega-Lite specifications.
// Names only ever go in as data, so none can become an expression or markup.
"use strict";

const FONT = "system-ui, sans-serif";
const FONT_SIZE = 12;
// A line's points differ in shape as well as colour. page.css has the same shapes in its keys.
const POINT_SHAPES = {
  blue: "circle", orange: "square", green: "triangle-up", red: "diamond", pink: "cross", sky: "triangle-down",
};
const VERDICT_COLOURS = { better: "blue", worse: "red" };
// The height of a line of text within a plot.
const LINE = 14;

// A colour of page.css, so that a chart follows the reader's setting and prints light without being drawn again.
const colour = (name) => `var(--${name})`;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const say = (value, largest = value) => (Math.abs(largest) >= 10000 ? compact : plain).format(value);

const TEXT = { labelColor: colour("quiet"), labelFontSize: FONT_SIZE, titleFontSize: FONT_SIZE };
const CONFIG = {
  font: FONT,
  background: null,
  padding: { left: 2, right: 4, top: 2, bottom: 4 },
  autosize: { type: "fit-x", contains: "padding" },
  view: { stroke: null },
  text: { fontSize: FONT_SIZE, baseline: "middle" },
  axis: {
    ...TEXT,
    titleColor: colour("quiet"),
    titleFontWeight: "normal",
    gridColor: colour("rule"),
    tickColor: colour("rule"),
    domain: false,
    labelSeparation: 8,
  },
};

const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${FONT_SIZE}px ${FONT}` });
const widthOf = (text) => ruler.measureText(text).width;

// Breaks after a space or a mark where there is one, and else within the word, so that no name is cut short.
function wrapped(text, width) {
  const pieces = text.split(/(?<=[ /_.-])/).flatMap((word) => (widthOf(word) > width ? [...word] : [word]));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && widthOf(lines.at(-1) + piece.trimEnd()) > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

function valueAxis(field, title, domain, { tickCount = 5, ...options } = {}) {
  const labelExpr = `say(datum.value, ${Math.max(...domain.map(Math.abs))})`;
  const axis = { title, labelExpr, tickCount, ...options };
  return { field, type: "quantitative", scale: { domain, nice: tickCount }, axis };
}

// A row for each known value: its place in the series, and the series' number, name and colour.
const pointsOf = (spec) =>
  spec.series.flatMap(({ name, values, colour: own }, series) =>
    values.flatMap((value, index) =>
      value === null ? [] : [{ index, series, name, value, ink: colour(spec.rowColours?.[index] ?? own) }],
    ),
  );

const INK = { field: "ink", type: "nominal", scale: null };
const TOOLTIP = { field: "tip" };
// A place on the vertical, in pixels from the top of the plot.
const pixels = (field) => ({ field, type: "quantitative", scale: null, axis: null });

function markedLabel([label, , findings]) {
  return findings.length ? `${label} (finding${findings.length > 1 ? "s" : ""} ${findings.join(", ")})` : label;
}

// A row's label and figure go above its bar, which then has the whole width, even on a phone.
// Gives the layers that go behind and before the bars, and the pixel at which each row's bar begins.
function layOutRows(spec, barHeight, width) {
  const room = width - 16;
  const [labels, notes, bands, barTops] = [[], [], [], []];
  let y = 0;
  for (const row of spec.rows) {
    const top = y;
    const labelLines = wrapped(markedLabel(row), room);
    const sharesLine = widthOf(labelLines.at(-1)) + widthOf(row[1]) + 12 <= room;
    for (const text of labelLines) labels.push({ text, y: (y += LINE) - LINE / 2 + 3 });
    if (sharesLine) y -= LINE;
    for (const text of wrapped(row[1], room)) notes.push({ text, y: (y += LINE) - LINE / 2 + 3 });
    barTops.push(y + 4);
    y += barHeight + 9;
    if (row[2].length) bands.push({ top, bottom: y - 1 });
  }
  const texts = (values, x, align, ink) => ({
    data: { values },
    mark: { type: "text", x, align, color: colour(ink) },
    encoding: { y: pixels("y"), text: { field: "text" } },
  });
  const behind = {
    data: { values: bands },
    mark: { type: "rect", x: -3, x2: { expr: "width + 3" }, color: colour("marked") },
    encoding: { y: pixels("top"), y2: { field: "bottom" } },
  };
  return { height: y, barTops, behind, before: [texts(labels, 0, "left", "ink"), texts(notes, "width", "right", "quiet")] };
}

// Gives each point the `start` and `end` of its bar, which in a stack begins where the series before it ended.
function withEnds(points, isStacked) {
  const reached = [];
  return points.map((point) => {
    const start = isStacked ? (reached[point.index] ?? 0) : 0;
    reached[point.index] = start + point.value;
    return { ...point, start, end: start + point.value };
  });
}

function bars(spec, width) {
  const abreast = spec.isStacked ? 1 : Math.max(spec.series.length, 1);
  const thickness = abreast === 1 ? 10 : 7;
  const { height, barTops, behind, before } = layOutRows(spec, thickness * abreast, width);
  const values = withEnds(pointsOf(spec), spec.isStacked).map((point) => {
    const y = barTops[point.index] + (spec.isStacked ? 0 : point.series * thickness);
    return { ...point, top: y, bottom: y + thickness, tip: `${point.name}: ${say(point.value)}` };
  });
  const isWhole = values.every(({ value }) => Number.isInteger(value));
  const top = spec.top || 1;
  const encoding = {
    x: valueAxis("start", spec.axis, [0, top], { grid: false, tickCount: isWhole ? Math.min(4, top) : 4 }),
    x2: { field: "end" },
    y: pixels("top"),
    y2: { field: "bottom" },
    color: INK,
    tooltip: TOOLTIP,
  };
  return { height, layer: [behind, { data: { values }, mark: "rect", encoding }, ...before] };
}

function intervals(spec, width) {
  const { height, barTops, behind, before } = layOutRows(spec, 10, width);
  const values = spec.difference.map((difference, index) => {
    const [low, high] = [spec.ci_low[index], spec.ci_high[index]];
    const interval = low === null ? "" : `, 95% interval ${say(low)} to ${say(high)}`;
    const ink = colour(VERDICT_COLOURS[spec.verdicts[index]] ?? "grey");
    const y = barTops[index] + 5;
    return { difference, low, high, ink, y, zero: 0, above: y - 7, below: y + 7, tip: `${say(difference)}${interval}` };
  });
  const reach = Math.max(...[...spec.ci_low, ...spec.ci_high, ...spec.difference].map(Math.abs)) || 1;
  const x = (field) => valueAxis(field, spec.axis, [-reach, reach], { grid: false, tickCount: 4 });
  const inRow = { y: pixels("y"), color: INK, tooltip: TOOLTIP };
  return {
    height,
    layer: [
      behind,
      {
        data: { values },
        mark: { type: "rule", color: colour("ink") },
        encoding: { x: x("zero"), y: pixels("above"), y2: { field: "below" } },
      },
      {
        data: { values: values.filter(({ low }) => low !== null) },
        mark: { type: "rule", strokeWidth: 3 },
        encoding: { ...inRow, x: x("low"), x2: { field: "high" } },
      },
      {
        data: { values: values.filter(({ difference }) => difference !== null) },
        mark: { type: "circle", size: 70, opacity: 1 },
        encoding: { ...inRow, x: x("difference") },
      },
      ...before,
    ],
  };
}

// Each mark has its own line of text above the plot, so that close ones do not collide.
function histogramMarks(spec, furthest, x) {
  const values = spec.marks.map(([label, at], index) => ({
    label: at > furthest ? `${label} →` : label,
    labelWidth: widthOf(label),
    at: Math.min(at, furthest),
    isBeyond: at > furthest,
    isCommitment: label.startsWith("commitment"),
    y: -10 - LINE * index,
  }));
  const ink = (usual) => ({ expr: `datum.isCommitment ? '${colour("red")}' : '${colour(usual)}'` });
  const fits = "scale('x', datum.at) + datum.labelWidth + 6 < width";
  const encoding = { x: x("at"), y: pixels("y") };
  const strokeDash = { expr: "datum.isCommitment ? [] : [3, 3]" };
  const [align, dx] = [{ expr: `${fits} ? 'left' : 'right'` }, { expr: `${fits} ? 4 : -4` }];
  return [
    {
      data: { values: values.filter(({ isBeyond }) => !isBeyond) },
      mark: { type: "rule", color: ink("quiet"), strokeDash, yOffset: -6, y2: "height" },
      encoding,
    },
    {
      data: { values },
      mark: { type: "text", color: ink("ink"), align, dx },
      encoding: { ...encoding, text: { field: "label" } },
    },
  ];
}

function binName(spec, index) {
  const from = say(index * spec.width);
  return index === spec.openBin ? `${from} or more` : `${from} to ${say((index + 1) * spec.width)}`;
}

function histogram(spec) {
  const height = 120;
  const points = withEnds(pointsOf(spec), true);
  const tallest = Math.max(...points.map(({ end }) => end));
  // The tail is the point of the chart, so a bin with one run among a million must still be two pixels high.
  const leastRuns = (2 * tallest) / height;
  const values = points.map((point) => {
    const [from, to] = [point.index * spec.width, (point.index + 1) * spec.width];
    const end = Math.max(point.end, point.start + leastRuns);
    return { ...point, from, to, end, tip: `${binName(spec, point.index)}. ${point.name}: ${say(point.value)}` };
  });
  const binsEnd = spec.series[0].values.length * spec.width;
  const furthest = Math.max(binsEnd, ...spec.marks.map(([, at]) => (at <= spec.reach ? at * 1.02 : 0)));
  const x = (field) => valueAxis(field, spec.axis, [0, furthest], { grid: false });
  const encoding = {
    x: x("from"),
    x2: { field: "to" },
    y: valueAxis("start", "Runs", [0, tallest], { tickCount: Math.min(4, tallest) }),
    y2: { field: "end" },
    color: INK,
    tooltip: TOOLTIP,
  };
  const bins = { data: { values }, mark: { type: "rect", xOffset: 0.5, x2Offset: -0.5 }, encoding };
  return { height, layer: [bins, ...histogramMarks(spec, furthest, x)] };
}

// The days, turns or trials along the bottom, with as many labels as fit.
function stepAxis(spec, width, scale) {
  const fitting = Math.max(2, Math.floor((width - 50) / (1.5 * widthOf(spec.steps.at(-1)) + 8)));
  const [count, last] = [Math.min(fitting, spec.steps.length), spec.steps.length - 1];
  const values = Array.from({ length: count }, (_, index) => spec.steps[Math.round((index * last) / (count - 1 || 1))]);
  const axis = { title: spec.step, values, labelAngle: 0, labelFlush: true, labelOverlap: true };
  return { field: "step", type: "ordinal", scale: { ...scale, domain: spec.steps }, axis };
}

function lines(spec, width) {
  // Unknown values stay in, so that the line breaks at them.
  const values = spec.series.flatMap(({ name, values, colour: own }, series) =>
    spec.steps.map((step, index) => {
      const [value, shape] = [values[index], POINT_SHAPES[own]];
      return { step, index, series, value, shape, ink: colour(own), tip: `${name}, ${step}: ${say(value)}` };
    }),
  );
  const highest = spec.top ?? (Math.max(...values.map(({ value }) => value)) || 1);
  const size = spec.steps.length <= 30 ? 36 : 16;
  return {
    height: 140,
    data: { values },
    encoding: {
      x: stepAxis(spec, width, { type: "point", padding: 0.3 }),
      y: valueAxis("value", spec.axis, [0, highest], { tickCount: 4 }),
      color: INK,
    },
    layer: [
      {
        mark: { type: "line", strokeWidth: 1.5, invalid: "break-paths-show-domains" },
        encoding: { order: { field: "index" } },
      },
      {
        mark: { type: "point", filled: true, opacity: 1, size },
        encoding: { shape: { field: "shape", type: "nominal", scale: null }, tooltip: TOOLTIP },
      },
    ],
  };
}

function columns(spec, width) {
  const values = withEnds(pointsOf(spec), true).map((point) => {
    const step = spec.steps[point.index];
    return { ...point, step, tip: `${point.name}, ${step}: ${say(point.value)}` };
  });
  const x = stepAxis(spec, width, { type: "band", paddingInner: 0.15 });
  const y = valueAxis("start", spec.axis, [0, Math.max(0, ...values.map(({ end }) => end)) || 1], { tickCount: 4 });
  const shade = { type: "rect", y: 0, y2: "height", color: colour("marked"), stroke: colour("marked"), strokeWidth: 6 };
  return {
    height: 140,
    layer: [
      { data: { values: spec.marked.map((step) => ({ step })) }, mark: shade, encoding: { x } },
      { data: { values }, mark: "rect", encoding: { x, y, y2: { field: "end" }, color: INK, tooltip: TOOLTIP } },
    ],
  };
}

// With `ast`, Vega interprets its expressions, so the page's policy need not allow eval().
const EMBEDDING = { mode: "vega-lite", renderer: "svg", ast: true, actions: false, expressionFunctions: { say } };
// The view that each chart's element now holds.
const views = new WeakMap();

async function drawChart(element, width) {
  const spec = JSON.parse(element.dataset.chart);
  const shape = { bars, intervals, histogram, lines, columns }[spec.type](spec, width);
  views.get(element)?.finalize();
  views.set(element, await vegaEmbed(element, { ...shape, width, config: CONFIG }, EMBEDDING));
}
