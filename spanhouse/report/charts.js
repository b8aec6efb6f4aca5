// Turns the four shapes of chart in charts.py into Vega-Lite specifications.
// Names only ever go in as data, so none can become an expression or markup.
"use strict";

const FONT = "system-ui, sans-serif";
const FONT_SIZE = 12;
const LINE_COLOURS = ["blue", "orange", "green", "red", "pink", "sky"];
const POINT_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"];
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
  legend: { ...TEXT, title: null, orient: "bottom", offset: 8, labelLimit: 0, symbolSize: 80, symbolStrokeWidth: 0 },
};

const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${FONT_SIZE}px ${FONT}` });
const widthOf = (text) => ruler.measureText(text).width;

// Takes from the middle, since names that differ often do so at their ends.
function fitted(text, width) {
  const pair = text.split(" vs ");
  if (pair.length === 2 && widthOf(text) > width) {
    return pair.map((name) => fitted(name, width / 2 - 12)).join(" vs ");
  }
  const letters = [...text];
  for (let kept = letters.length - 1; kept > 1 && widthOf(text) > width; kept--) {
    text = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
  }
  return text;
}

function valueAxis(field, title, domain, { tickCount = 5, ...options } = {}) {
  const labelExpr = `say(datum.value, ${Math.max(...domain.map(Math.abs))})`;
  const axis = { title, labelExpr, tickCount, ...options };
  return { field, type: "quantitative", scale: { domain, nice: tickCount }, axis };
}

// A row for each known value: its place in the series, and the series' number and name.
const pointsOf = (spec) =>
  spec.series.flatMap(({ name, values }, series) =>
    values.flatMap((value, index) => (value === null ? [] : [{ index, series, name, value }])),
  );

// Marks are coloured by the number of their series. The legend looks its name up.
function seriesChannel(spec, range, width) {
  const longest = Math.max(0, ...spec.series.map(({ name }) => widthOf(name)));
  const legend = { labelExpr: "seriesNames[datum.value]", columns: Math.max(1, Math.floor(width / (longest + 30))) };
  const scale = { domain: spec.series.map((_, series) => series), range };
  return { field: "series", type: "nominal", scale, legend: spec.hasLegend ? legend : null };
}

const seriesColours = (spec, width) => seriesChannel(spec, spec.series.map((series) => colour(series.colour)), width);
const TOOLTIP = { field: "tip" };
// A place on the vertical, in pixels from the top of the plot.
const pixels = (field) => ({ field, type: "quantitative", scale: null, axis: null });

// A row's label and figure go above its bar, which then has the whole width, even on a phone.
function rowLabels(spec, rowHeight, width) {
  const values = spec.rows.map(([label, note], index) => ({
    label: fitted(label, Math.max(width - widthOf(note) - 24, 60)),
    note,
    y: index * rowHeight + LINE / 2 + 2,
  }));
  const layer = (field, x, align, ink) => ({
    data: { values },
    mark: { type: "text", x, align, color: colour(ink) },
    encoding: { y: pixels("y"), text: { field } },
  });
  return [layer("label", 0, "left", "ink"), layer("note", "width", "right", "quiet")];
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
  const thickness = spec.isStacked ? 12 : 7;
  const rowHeight = 24 + (spec.isStacked ? thickness : thickness * Math.max(spec.series.length, 1));
  const values = withEnds(pointsOf(spec), spec.isStacked).map((point) => {
    const top = point.index * rowHeight + LINE + 4 + (spec.isStacked ? 0 : point.series * thickness);
    return { ...point, top, bottom: top + thickness, tip: `${point.name}: ${say(point.value)}` };
  });
  const isWhole = values.every(({ value }) => Number.isInteger(value));
  const encoding = {
    x: valueAxis("start", spec.axis, [0, spec.top || 1], isWhole ? { tickMinStep: 1 } : {}),
    x2: { field: "end" },
    y: pixels("top"),
    y2: { field: "bottom" },
    color: seriesColours(spec, width),
    tooltip: TOOLTIP,
  };
  return {
    height: spec.rows.length * rowHeight,
    layer: [{ data: { values }, mark: "rect", encoding }, ...rowLabels(spec, rowHeight, width)],
  };
}

function intervals(spec, width) {
  const rowHeight = 34;
  const values = spec.difference.map((difference, index) => {
    const [low, high] = [spec.ci_low[index], spec.ci_high[index]];
    const interval = low === null ? "" : `, 95% interval ${say(low)} to ${say(high)}`;
    const ink = colour(VERDICT_COLOURS[spec.verdicts[index]] ?? "grey");
    return { difference, low, high, ink, y: index * rowHeight + LINE + 9, tip: `${say(difference)}${interval}` };
  });
  const reach = Math.max(...[...spec.ci_low, ...spec.ci_high, ...spec.difference].map(Math.abs)) || 1;
  const x = (field) => valueAxis(field, spec.axis, [-reach, reach]);
  const inRow = { y: pixels("y"), color: { field: "ink", type: "nominal", scale: null }, tooltip: TOOLTIP };
  return {
    height: spec.rows.length * rowHeight,
    layer: [
      { data: { values: [{ zero: 0 }] }, mark: { type: "rule", color: colour("quiet") }, encoding: { x: x("zero") } },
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
      ...rowLabels(spec, rowHeight, width),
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

function histogram(spec, width) {
  const height = 120;
  const points = withEnds(pointsOf(spec), true);
  const tallest = Math.max(...points.map(({ end }) => end));
  // The tail is the point of the chart, so a bin with one run among a million must still be two pixels high.
  const leastRuns = (2 * tallest) / height;
  const values = points.map((point) => {
    const [from, to] = [point.index * spec.width, (point.index + 1) * spec.width];
    const bin = point.index === spec.openBin ? `${say(from)} or more` : `${say(from)} to ${say(to)}`;
    const end = Math.max(point.end, point.start + leastRuns);
    return { ...point, from, to, end, tip: `${bin}. ${point.name}: ${say(point.value)}` };
  });
  const binsEnd = spec.series[0].values.length * spec.width;
  const furthest = Math.max(binsEnd, ...spec.marks.map(([, at]) => (at <= spec.reach ? at * 1.02 : 0)));
  const x = (field) => valueAxis(field, spec.axis, [0, furthest], { grid: false });
  const encoding = {
    x: x("from"),
    x2: { field: "to" },
    y: valueAxis("start", "Runs", [0, tallest], { tickMinStep: 1, tickCount: 4 }),
    y2: { field: "end" },
    color: seriesColours(spec, width),
    tooltip: TOOLTIP,
  };
  const bins = { data: { values }, mark: { type: "rect", xOffset: 0.5, x2Offset: -0.5 }, encoding };
  return { height, layer: [bins, ...histogramMarks(spec, furthest, x)] };
}

function lines(spec, width) {
  // Unknown values stay in, so that the line breaks at them.
  const values = spec.series.flatMap(({ name, values }, series) =>
    spec.days.map((day, at) => ({ day, series, value: values[at], tip: `${name}, ${day}: ${say(values[at])}` })),
  );
  const highest = Math.max(...values.map(({ value }) => value)) || 1;
  const labelledDays = spec.days.filter((_, index) => index % Math.ceil(spec.days.length / 4) === 0);
  const dayAxis = { title: "Day (UTC)", values: labelledDays, labelAngle: 0, labelFlush: true, labelOverlap: true };
  const size = spec.hasLegend && spec.days.length <= 30 ? 36 : 16;
  return {
    height: 140,
    data: { values },
    encoding: {
      x: { field: "day", type: "ordinal", scale: { type: "point", padding: 0 }, axis: dayAxis },
      y: valueAxis("value", spec.axis, [0, highest], { tickCount: 4 }),
      color: seriesChannel(spec, LINE_COLOURS.map(colour), width),
    },
    layer: [
      { mark: { type: "line", strokeWidth: 1.5, invalid: "break-paths-show-domains" } },
      {
        mark: { type: "point", filled: true, opacity: 1, size },
        encoding: { shape: seriesChannel(spec, POINT_SHAPES, width), tooltip: TOOLTIP },
      },
    ],
  };
}

// With `ast`, Vega interprets its expressions, so the page's policy need not allow eval().
const EMBEDDING = { mode: "vega-lite", renderer: "svg", ast: true, actions: false, expressionFunctions: { say } };
// The view that each chart's element now holds.
const views = new WeakMap();

async function drawChart(element, width) {
  const spec = JSON.parse(element.dataset.chart);
  const params = [{ name: "seriesNames", value: (spec.series ?? []).map(({ name }) => name) }];
  const shape = { bars, intervals, histogram, lines }[spec.type](spec, width);
  views.get(element)?.finalize();
  views.set(element, await vegaEmbed(element, { ...shape, width, params, config: CONFIG }, EMBEDDING));
}
