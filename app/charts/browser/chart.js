// The price chart. Plotly draws only the candles in view, so the price axis follows and a long history stays quick.
// Levels and the crosshair are plain elements over it. Zooming and panning tell Python nothing.
import { GUTTER, MARGIN, make, price, short, signed, within } from "./common.js";
import { Drawings } from "./drawings.js";
import { STRENGTH, layout, priceTicks, traces } from "./figure.js";
import { loadPlotly } from "./load_plotly.js";
import { Tools } from "./tools.js";

const PANE = 52; // pixels, for an indicator under the prices
const VOLUME_PANE = 0.22; // of the height
const LABEL = 18; // pixels from one label to the next
const AHEAD = 6; // empty candles at the right
const FEWEST = 15;
const UNCHANGED_AFTER = 1000; // milliseconds, after which a drag that has changed nothing is taken to be over
const charts = new WeakMap();

class Chart {
  constructor(parent) {
    const root = make(parent, "div", "price-chart");
    this.root = root;
    this.tools = new Tools(this, make(root, "div", "tools"));
    this.values = make(root, "div", "values");
    this.frame = Object.assign(make(root, "div", "frame"), { tabIndex: 0, role: "group" });
    this.frame.ariaLabel = "Price chart. Left and right arrows pan; plus and minus zoom.";
    for (const part of ["plot", "titles", "results", "across", "down", "pointed", "levels", "offer"]) {
      this[part] = make(this.frame, "div", part);
    }
    this.drawings = new Drawings(this);
    this.frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.frame.onpointerdown = (event) => this.press(event);
    this.frame.onpointermove = (event) => this.move(event);
    this.frame.onpointerup = (event) => this.release(event);
    this.frame.onpointercancel = () => { this.held = null; this.redraw(); };
    // The values may wrap otherwise on another candle, which must not move the chart under the pointer.
    this.frame.onpointerenter = () => { this.values.style.height = `${this.values.getBoundingClientRect().height}px`; };
    this.frame.onpointerleave = () => { this.values.style.height = ""; this.point(null); };
    this.frame.onkeydown = (event) => this.key(event);
    this.sizes = new ResizeObserver(() => this.redraw());
    this.sizes.observe(this.frame);
  }

  update(data, columns, tell) {
    const before = this.data;
    const wasAtEnd = before && this.to >= this.count - 1;
    Object.assign(this, { data, tell });
    this.root.style.setProperty("--height", data.height);
    this.root.style.setProperty("--more", `${PANE * Math.max(data.panes.length - 1, 0)}px`);
    if (before?.series !== data.series) this.drawings.take(null);
    if (before?.candles !== data.candles || before.series !== data.series || JSON.stringify(before.starts) !== JSON.stringify(data.starts)) {
      const had = this.count;
      this.c = columns;
      this.count = this.c.close.length;
      if (before?.series !== data.series) this.showRange(data.choices.range);
      else if (wasAtEnd) this.show(this.from + this.count - had, this.to + this.count - had);
    }
    this.tools.draw();
    this.point(null); // first, since the values' height decides the plot's
    this.draw();
  }

  // What is in view

  show(from, to) {
    const width = within(to - from, FEWEST, Math.max(this.count + AHEAD, FEWEST));
    this.to = within(to, Math.min(width - 1, this.count + AHEAD - 1), this.count + AHEAD - 1);
    this.from = this.to - width;
  }

  showRange(name) {
    const end = this.count + AHEAD - 1;
    this.show(end - AHEAD - (this.data.ranges[name] ?? this.count), end);
  }

  zoom(factor, share) {
    const width = within((this.to - this.from) * factor, FEWEST, this.count + AHEAD);
    const from = this.from + share * (this.to - this.from - width);
    this.show(from, from + width);
    this.redraw();
  }

  pan(candles) {
    this.show(this.from + candles, this.to + candles);
    this.redraw();
  }

  // From pixels to candles and prices, and back

  measure() {
    const { width, height } = this.frame.getBoundingClientRect();
    this.size = { width: Math.floor(width), height: Math.floor(height) };
    this.width = this.size.width - MARGIN.l - MARGIN.r - GUTTER;
    this.height = this.size.height - MARGIN.t - MARGIN.b;
    let bottom = this.height;
    this.panes = this.data.panes.toReversed().map((name) => {
      const tall = name === "Volume" ? Math.max(VOLUME_PANE * this.height, PANE) : PANE;
      bottom -= tall;
      return { name, top: bottom, tall };
    }).reverse();
    this.pricesHeight = bottom;
  }

  candleAt(x) { return this.from + ((x - MARGIN.l) / this.width) * (this.to - this.from); }
  yOf(value) { return MARGIN.t + ((this.high - value) / (this.high - this.low)) * this.pricesHeight; }
  priceAt(y) { return this.high - ((y - MARGIN.t) / this.pricesHeight) * (this.high - this.low); }
  xOf(at) { return MARGIN.l + ((at - this.from) / (this.to - this.from)) * this.width; }

  place(event) {
    const box = this.frame.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  dayOf(at) {
    const day = this.c.day[at];
    if (typeof day === "number") return `day ${day}`; // in blind practice
    const [year, month, date] = day.split("-");
    return `${Number(date)} ${"JanFebMarAprMayJunJulAugSepOctNovDec".substr(3 * (month - 1), 3)} ${year}`;
  }

  // The trader's hand

  wheel(event) {
    event.preventDefault();
    const isAtEnd = this.to >= this.count - 1; // which then stays in view
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan((event.deltaX / this.width) * (this.to - this.from));
    else this.zoom(event.deltaY > 0 ? 1.15 : 1 / 1.15, isAtEnd ? 1 : within(this.place(event).x / this.width, 0, 1));
  }

  key(event) {
    const step = (this.to - this.from) / 10;
    const acts = {
      ArrowLeft: () => this.pan(-step),
      ArrowRight: () => this.pan(step),
      "+": () => this.zoom(0.8, 1),
      "=": () => this.zoom(0.8, 1),
      "-": () => this.zoom(1.25, 1),
      Escape: () => this.drawings.take(null),
    };
    if (event.key in acts && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      acts[event.key]();
    }
  }

  press(event) {
    if (event.button || event.target.closest("button")) return;
    const hadOffer = this.offer.hasChildNodes();
    this.offer.replaceChildren();
    const place = this.place(event);
    if (this.drawings.press(event, place)) return;
    let level = event.target.closest(".drags");
    if (level && event.target === level) {
      // Lines close together overlap, so take the nearest. A label says for itself which it is.
      const apart = (line) => Math.abs(parseFloat(line.style.top) - place.y);
      [level] = [...this.levels.querySelectorAll(".drags")].sort((one, other) => apart(one) - apart(other));
    }
    this.held = { ...place, from: this.from, to: this.to, level, hadOffer };
    this.frame.setPointerCapture(event.pointerId);
  }

  move(event) {
    const now = this.place(event);
    this.drawings.move(now);
    const held = this.held;
    if (held) held.hasMoved ||= Math.hypot(now.x - held.x, now.y - held.y) > 3;
    if (!held?.hasMoved) return this.point(now);
    this.point(null);
    if (held.level) {
      const y = within(now.y, MARGIN.t, MARGIN.t + this.pricesHeight);
      held.price = Math.max(Math.round(this.priceAt(y) / this.data.tick), 1) * this.data.tick;
      held.level.style.top = `${y}px`;
      held.level.firstChild.textContent = `${held.level.dataset.name} ${price(held.price)}`;
    } else {
      const moved = ((held.x - now.x) / this.width) * (held.to - held.from);
      this.show(held.from + moved, held.to + moved);
      this.redraw();
    }
  }

  release(event) {
    this.drawings.release(this.place(event));
    const held = this.held;
    this.held = null;
    if (held?.price) this.drop(held);
    else if (held && !held.hasMoved && !held.level && !held.hadOffer) this.offerToKeep(this.place(event));
  }

  // A click before the dragged price has reached its box would send the box's old price, and undo the drag unseen.
  // So the page takes none until it has been drawn again.
  drop({ level, price }) {
    const page = this.root.closest('[data-testid="stMain"]') ?? this.root;
    const [before, since] = [this.latest, Date.now()];
    page.inert = true;
    const waiting = setInterval(() => {
      const isIdle = document.querySelector('[data-test-script-state="notRunning"]');
      if (!isIdle || (this.latest === before && Date.now() - since < UNCHANGED_AFTER)) return;
      clearInterval(waiting);
      page.inert = false;
    }, 30);
    this.tell("dragged", { name: level.dataset.name, price });
  }

  offerToKeep(place) {
    if (!this.data.keepsLevels || place.y > MARGIN.t + this.pricesHeight) return;
    const level = Math.round(this.priceAt(place.y) / this.data.tick) * this.data.tick;
    this.ask(place, `Keep ${price(level)}, with an alert`, () => this.tell("kept", level));
  }

  ask({ x, y }, words, act) {
    Object.assign(this.offer.style, { left: `${within(x + 8, 0, this.width - 150)}px`, top: `${Math.max(y, LABEL)}px` });
    make(this.offer, "button", "", words).onclick = () => {
      this.offer.replaceChildren();
      act();
    };
  }

  point(place) {
    const at = within(Math.round(place ? this.candleAt(place.x) : this.to), 0, this.count - 1);
    this.frame.classList.toggle("is-pointed", Boolean(place));
    if (place) {
      this.down.style.left = `${this.xOf(at)}px`;
      this.across.style.top = this.pointed.style.top = `${place.y}px`;
      this.pointed.textContent = place.y <= MARGIN.t + this.pricesHeight ? price(this.priceAt(place.y)) : "";
    }
    this.drawValues(at, Boolean(place));
  }

  drawValues(at, isPointed) {
    const { c, data } = this;
    const parts = [this.dayOf(at), ...["open", "high", "low", "close"].map((name) => `${name[0].toUpperCase()} ${price(c[name][at])}`)];
    if (at) parts.push(`${signed(100 * (c.close[at] / c.close[at - 1] - 1), 2)}%`);
    if (data.results.includes(at)) parts.push("Results");
    parts.push(...data.marks.filter((mark) => isPointed && mark.at === at).map((mark) => mark.label));
    this.values.replaceChildren();
    make(this.values, "div", "", parts.join("  "));
    const say = (row, words, colour) => { make(row, "span", "", words).style.color = colour; };
    const sayLines = (row, pane, format) => {
      for (const line of data.lines.filter((each) => each.name && each.pane === pane)) {
        const value = c[line.formula][at];
        say(row, `${line.name} ${value === null ? "–" : format(value)}`, line.colour);
      }
    };
    const row = make(this.values, "div", "");
    sayLines(row, "", price);
    const start = data.index && c.strength.findIndex((value, place) => value && place >= this.from);
    if (data.index && c.strength[start]) {
      const change = c.strength[at] ? `${signed(100 * (c.strength[at] / c.strength[start] - 1), 1)}%` : "–";
      say(row, `vs ${data.index} ${change}`, STRENGTH);
      row.lastChild.title = `Relative strength: the close over the index's, since ${this.dayOf(start)}`;
    }
    this.titles.replaceChildren();
    for (const pane of this.panes ?? []) {
      const title = make(this.titles, "div", "");
      title.style.top = `${MARGIN.t + pane.top}px`;
      if (pane.name === "Volume") say(title, `Vol ${c.volume[at] ? short(c.volume[at]) : "–"}`, "");
      sayLines(title, pane.name, short);
    }
  }

  // Drawing

  redraw() {
    this.waiting ||= requestAnimationFrame(() => {
      this.waiting = 0;
      this.draw();
    });
  }

  draw() {
    if (!this.data || this.held?.level) return;
    this.measure();
    if (this.width <= 0 || this.pricesHeight <= 0) return;
    const { data, c } = this;
    const first = Math.max(Math.ceil(this.from), 0);
    const last = Math.min(Math.floor(this.to), this.count - 1);
    const seen = (column) => c[column].slice(first, last + 1);
    const levels = last === this.count - 1 ? data.levels.map((level) => level.price) : [];
    const [low, high] = [Math.min(...seen("low"), ...levels), Math.max(...seen("high"), ...levels)];
    const room = (high - low || high / 100) * 0.1;
    [this.low, this.high] = [low - room, high + room];
    const labelled = this.placeLevels();
    const ticks = priceTicks(this).filter((tick) => labelled.every((level) => Math.abs(level.labelY - this.yOf(tick)) > LABEL - 2));
    const look = getComputedStyle(this.root);
    const drawn = JSON.stringify([this.from, this.to, this.low, this.high, this.size, look.color, data.marks, data.lines, ticks]);
    if (drawn !== this.drawn || c !== this.drawnOf) {
      [this.drawn, this.drawnOf] = [drawn, c];
      const x = seen("close").map((_, at) => first + at);
      window.priceChartPlotly.react(this.plot, traces(this, x, seen), layout(this, x, seen, ticks, look), { staticPlot: true });
    }
    this.drawLevels(labelled);
    this.drawResults(first, last);
    this.drawings.draw();
    this.point(null);
  }

  drawResults(first, last) {
    this.results.replaceChildren();
    let next = Infinity;
    for (const at of this.data.results.filter((each) => each >= first && each <= last).reverse()) {
      if (next - this.xOf(at) < LABEL) continue;
      next = Math.max(this.xOf(at), 7);
      make(this.results, "span", "", "E").style.cssText = `left: ${next}px; top: ${MARGIN.t + this.pricesHeight - 16}px`;
    }
  }

  // Those in view, from the top. Labels that would overlap are moved apart, and their lines stay where they are.
  placeLevels() {
    const inView = [...this.data.levels, ...this.data.kept].filter((each) => each.price > this.low && each.price < this.high);
    const placed = inView.map((level) => ({ ...level, y: this.yOf(level.price) })).sort((one, other) => one.y - other.y);
    let above = -LABEL / 2;
    for (const level of placed) above = level.labelY = Math.max(level.y, above + LABEL);
    let below = Math.max(MARGIN.t + this.pricesHeight, placed.length * LABEL) + LABEL / 2;
    for (const level of placed.toReversed()) below = level.labelY = Math.min(level.labelY, below - LABEL);
    return placed;
  }

  drawLevels(placed) {
    this.levels.replaceChildren();
    for (const level of placed) {
      const line = make(this.levels, "div", `level${level.drags ? " drags" : ""}${level.id ? " kept" : ""}`);
      line.dataset.name = level.name;
      line.style.cssText = `top: ${level.y}px; --colour: ${level.colour}`;
      const label = make(line, "span", "", `${level.name} ${price(level.price)}`);
      label.style.marginTop = `${level.labelY - level.y}px`;
      if (level.drags) line.title = `Drag to move the ${level.name.toLowerCase()}`;
      if (level.id) {
        const remove = Object.assign(make(label, "button", "", "×"), { ariaLabel: `Remove the alert at ${price(level.price)}` });
        remove.onclick = () => this.tell("removed", level.id);
      }
    }
  }
}

// Python sends a history once, and then only its end. Null if this tab does not have the rest.
function wholeColumns({ candles, starts }) {
  const history = (window.priceChartHistory ??= {});
  const columns = JSON.parse(candles);
  for (const [name, { first, digest }] of Object.entries(starts)) {
    if (!first) history[name] = { digest, values: columns[name] };
    if (history[name]?.digest !== digest) return null;
    columns[name] = history[name].values.slice(0, first).concat(columns[name]);
  }
  return columns;
}

export default async function ({ data, parentElement, setTriggerValue }) {
  if (!charts.has(parentElement)) charts.set(parentElement, new Chart(parentElement));
  const chart = charts.get(parentElement);
  chart.latest = data;
  const columns = wholeColumns(data);
  if (!columns) return setTriggerValue("lost", true);
  await loadPlotly(data.library);
  // A call that a newer one overtook must hand back no clean-up, which would remove the newer one's chart.
  if (chart.latest !== data) return;
  chart.update(data, columns, setTriggerValue);
  return () => {
    chart.sizes.disconnect();
    window.priceChartPlotly.purge(chart.plot);
    chart.root.remove();
    charts.delete(parentElement);
  };
}
