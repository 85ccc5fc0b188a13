// What Plotly is given for the part of the price chart that is in view. `seen` gives that part of a column.
import { GUTTER, MARGIN, short } from "./common.js";

const MOST_CANDLES = 700; // beyond which they are too thin to see, and the closes are drawn as a line
const TALLEST_VOLUME = 3.5; // times the middle one; one huge day would otherwise flatten a quiet base
const STRENGTH_BAND = 0.25; // of the prices' height, at their foot
const TITLE = 14; // pixels at the top of a pane
const GRID = "rgba(138,148,156,0.18)";
const BARS = "rgba(138,148,156,0.55)";
export const STRENGTH = "#7d8fb3";
const CLEAR = "rgba(0,0,0,0)";

const known = (values) => values.filter((value) => value !== null);
const axisOf = (chart, pane) => (pane ? `y${chart.data.panes.indexOf(pane) + 3}` : "y");

// As one shape, which is far quicker to draw than a bar each.
function bars(x, heights, fillcolor, yaxis) {
  const corners = { x: [], y: [] };
  x.forEach((at, place) => {
    if (!heights[place]) return;
    corners.x.push(at - 0.38, at - 0.38, at + 0.38, at + 0.38);
    corners.y.push(0, heights[place], heights[place], 0);
  });
  return { type: "scatter", mode: "lines", ...corners, line: { width: 0, simplify: false }, fill: "toself", fillcolor, yaxis };
}

function volumeBars(chart, x, seen) {
  const { c, data } = chart;
  const rose = (at) => (c.close[at] === c.open[at] ? !(c.close[at] < c.close[at - 1]) : c.close[at] > c.open[at]);
  const of = (isRise) => seen("volume").map((volume, place) => (rose(x[place]) === isRise ? volume : 0));
  const axis = axisOf(chart, "Volume");
  return [bars(x, of(true), `${data.gain}b0`, axis), bars(x, of(false), `${data.loss}b0`, axis)];
}

export function traces(chart, x, seen) {
  const { data } = chart;
  const line = (y, color, more, dash) => ({ type: "scatter", mode: "lines", x, y, line: { color, width: 1.2, dash }, ...more });
  const side = (color, fillcolor) => ({ line: { color, width: 1 }, fillcolor });
  const drawn = data.panes.includes("Volume") ? volumeBars(chart, x, seen) : [];
  if (data.index) drawn.push(line(seen("strength"), STRENGTH, { yaxis: "y2", name: "strength" }));
  for (const each of data.lines) {
    const [values, yaxis] = [seen(each.formula), axisOf(chart, each.pane)];
    drawn.push(each.style === "bars" ? bars(x, values, BARS, yaxis) : line(values, each.colour, { yaxis, name: each.name }, each.style));
  }
  const candles = { type: "candlestick", x, increasing: side(data.gain, CLEAR), decreasing: side(data.loss, data.loss) };
  for (const name of ["open", "high", "low", "close"]) candles[name] = seen(name);
  drawn.push(x.length > MOST_CANDLES ? line(seen("close"), data.gain) : candles);
  const marks = data.marks.filter((mark) => mark.at >= x[0] && mark.at <= x.at(-1));
  const of = (name) => marks.map((mark) => mark[name]);
  const marker = { symbol: of("shape"), size: of("size"), color: of("colour"), opacity: 1, line: { width: 0 } };
  if (marks.length) drawn.push({ type: "scatter", mode: "markers", x: of("at"), y: of("price"), marker });
  if (data.fan) {
    const [now, close, then] = [chart.count - 1, chart.c.close.at(-1), chart.count - 1 + data.fan.candles];
    const wedge = { x: [now, then, then, now], y: [close, data.fan.high, data.fan.low, close] };
    drawn.push(line([], CLEAR, { ...wedge, fill: "toself", fillcolor: "rgba(47,134,166,0.2)" }));
  }
  return drawn;
}

// Round prices, clear of the top and of the pane below.
export function priceTicks({ low, high, pricesHeight }) {
  const perPixel = (high - low) / pricesHeight;
  const power = 10 ** Math.floor(Math.log10(26 * perPixel));
  const step = power * [1, 2, 2.5, 5, 10].find((each) => each * power >= 26 * perPixel);
  const ticks = [];
  for (let count = Math.ceil((low + 8 * perPixel) / step); count * step < high - 4 * perPixel; count++) ticks.push(count * step);
  return ticks;
}

function paneScale(chart, pane, seen) {
  const lines = chart.data.lines.filter((line) => line.pane === pane.name);
  const guides = [...new Set(lines.flatMap((line) => line.guides))].sort((one, other) => one - other);
  const values = [...known(lines.flatMap((line) => seen(line.formula))), ...guides];
  let [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  if (pane.name === "Volume") {
    const volumes = seen("volume").filter(Boolean).sort((one, other) => one - other);
    const tallest = volumes.length ? Math.min(volumes.at(-1), TALLEST_VOLUME * volumes[Math.floor(volumes.length / 2)]) : 0;
    [low, high] = [0, Math.max(tallest, high * 1.05)];
  } else {
    const room = (high - low || 1) * 0.08;
    [low, high] = [low - room, high + room];
  }
  const pixels = (pane.tall - TITLE) / (high - low);
  const labelled = [];
  for (const guide of guides) if (!labelled.length || (guide - labelled.at(-1)) * pixels >= 14) labelled.push(guide);
  const ticktext = guides.map((guide) => (labelled.includes(guide) ? short(guide) : ""));
  return { range: [low, high], tickvals: guides, ticktext, gridcolor: BARS, griddash: "dot" };
}

export function layout(chart, x, seen, ticks, look) {
  const { panes, height, pricesHeight } = chart;
  const step = Math.ceil((chart.to - chart.from) / Math.max(chart.width / 105, 1));
  const days = x.filter((at) => (chart.count - 1 - at) % step === 0 && chart.xOf(at) > 40);
  const axis = { side: "right", gridcolor: GRID, zeroline: false, automargin: false, ticklabeloverflow: "allow" };
  const foot = 1 - pricesHeight / height;
  const figure = {
    ...chart.size,
    margin: { ...MARGIN, autoexpand: false },
    font: { color: look.color, family: look.fontFamily, size: 11 },
    paper_bgcolor: CLEAR,
    plot_bgcolor: CLEAR,
    showlegend: false,
    xaxis: {
      range: [chart.from, chart.candleAt(MARGIN.l + chart.width + GUTTER)],
      tickvals: days,
      ticktext: days.map((at) => chart.dayOf(at)),
      tickangle: 0,
      ticklabeloverflow: "allow", // `days` are clear of the edges, and Plotly is slow to check
      gridcolor: GRID,
      zeroline: false,
      anchor: "free",
      position: 0,
      rangeslider: { visible: false },
    },
    yaxis: {
      ...axis,
      domain: [foot, 1],
      range: [chart.low, chart.high],
      tickvals: ticks,
      ticktext: ticks.map((tick) => tick.toLocaleString("en-IN")),
    },
  };
  if (chart.data.index) figure.yaxis2 = { visible: false, domain: [foot, foot + STRENGTH_BAND * (1 - foot)] };
  panes.forEach((pane, at) => {
    const domain = [Math.max(1 - (pane.top + pane.tall) / height, 0), 1 - (pane.top + TITLE) / height];
    figure[`yaxis${at + 3}`] = { ...axis, ...paneScale(chart, pane, seen), domain };
  });
  return figure;
}
