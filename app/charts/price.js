// The price chart. Plotly draws only the candles in view, so the price axis follows and a long history stays quick.
// Levels and the crosshair are plain elements over it. Zooming and panning tell Python nothing.
const MARGIN = { l: 2, r: 62, t: 4, b: 22 };
const PANE = 0.14; // of the height, for each pane under the prices
const AHEAD = 6; // empty candles at the right
const FEWEST = 15;
const MOST_CANDLES = 700; // beyond which they are too thin to see, and the closes are drawn as a line
const GRID = "rgba(138,148,156,0.18)";
const BARS = "rgba(138,148,156,0.55)";
const charts = new WeakMap();

const price = (value) => value.toLocaleString("en-IN", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const within = (value, low, high) => Math.min(Math.max(value, low), high);

function make(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

class Chart {
  constructor(parent) {
    const root = make(parent, "div", "price-chart");
    this.root = root;
    this.tools = make(root, "div", "tools");
    this.values = make(root, "div", "values");
    this.frame = Object.assign(make(root, "div", "frame"), { tabIndex: 0, role: "group" });
    this.frame.ariaLabel = "Price chart. Left and right arrows pan; plus and minus zoom.";
    for (const part of ["plot", "across", "down", "pointed", "levels", "offer"]) {
      this[part] = make(this.frame, "div", part);
    }
    this.frame.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.frame.onpointerdown = (event) => this.press(event);
    this.frame.onpointermove = (event) => this.move(event);
    this.frame.onpointerup = (event) => this.release(event);
    this.frame.onpointercancel = () => { this.held = null; this.redraw(); };
    this.frame.onpointerleave = () => this.point(null);
    this.frame.onkeydown = (event) => this.key(event);
    this.sizes = new ResizeObserver(() => this.redraw());
    this.sizes.observe(this.frame);
  }

  update(data, tell) {
    const before = this.data;
    const wasAtEnd = before && this.to >= this.count - 1;
    Object.assign(this, { data, tell });
    this.root.style.height = data.height;
    if (before?.candles !== data.candles) {
      const had = this.count;
      this.c = JSON.parse(data.candles);
      this.count = this.c.close.length;
      if (before?.series !== data.series) this.showRange(data.range);
      else if (wasAtEnd) this.show(this.from + this.count - had, this.to + this.count - had);
    }
    this.drawTools();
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

  get size() {
    const { width, height } = this.frame.getBoundingClientRect();
    return { width: Math.floor(width), height: Math.floor(height) };
  }

  get width() { return this.size.width - MARGIN.l - MARGIN.r; }
  get pricesShare() { return 1 - PANE * this.data.panes.length; }
  get pricesHeight() { return (this.size.height - MARGIN.t - MARGIN.b) * this.pricesShare; }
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
      Escape: () => this.offer.replaceChildren(),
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
    const held = this.held;
    this.held = null;
    if (held?.price) this.tell("dragged", { name: held.level.dataset.name, price: held.price });
    else if (held && !held.hasMoved && !held.level && !held.hadOffer) this.offerToKeep(this.place(event));
  }

  offerToKeep({ x, y }) {
    if (!this.data.keepsLevels || y > MARGIN.t + this.pricesHeight) return;
    const level = Math.round(this.priceAt(y) / this.data.tick) * this.data.tick;
    Object.assign(this.offer.style, { left: `${Math.min(x + 8, this.width - 170)}px`, top: `${y}px` });
    make(this.offer, "button", "", `Keep ${price(level)}, with an alert`).onclick = () => {
      this.offer.replaceChildren();
      this.tell("kept", level);
    };
  }

  point(place) {
    const c = this.c;
    const under = place && this.from + ((place.x - MARGIN.l) / this.width) * (this.to - this.from);
    const at = within(Math.round(place ? under : this.to), 0, this.count - 1);
    this.frame.classList.toggle("is-pointed", Boolean(place));
    if (place) {
      this.down.style.left = `${this.xOf(at)}px`;
      this.across.style.top = this.pointed.style.top = `${place.y}px`;
      this.pointed.textContent = place.y <= MARGIN.t + this.pricesHeight ? price(this.priceAt(place.y)) : "";
    }
    const change = at ? (100 * (c.close[at] / c.close[at - 1] - 1)).toFixed(2) : null;
    const parts = [this.dayOf(at), ...["open", "high", "low", "close"].map((name) => `${name[0].toUpperCase()} ${price(c[name][at])}`)];
    if (change) parts.push(`${change > 0 ? "+" : ""}${change.replace("-", "−")}%`);
    if (c.volume[at]) parts.push(`Vol ${c.volume[at].toLocaleString("en-IN")}`);
    parts.push(...this.data.marks.filter((mark) => place && mark.at === at).map((mark) => mark.label));
    this.values.replaceChildren();
    make(this.values, "div", "", parts.join("  "));
    const row = make(this.values, "div", "");
    for (const line of this.data.lines.filter((each) => each.name && c[each.column][at] !== null)) {
      make(row, "span", "", `${line.name} ${price(c[line.column][at])}`).style.color = line.colour;
    }
  }

  // Drawing

  drawTools() {
    const { ranges, range, isWeekly, offered, shown } = this.data;
    const drawn = JSON.stringify([range, isWeekly, shown]);
    if (drawn === this.toolsDrawn) return;
    this.toolsDrawn = drawn;
    const wasOpen = this.tools.querySelector("details")?.open;
    const focused = [...this.tools.querySelectorAll("button, input")].indexOf(document.activeElement);
    const choose = (change) => this.tell("chosen", { range, is_weekly: isWeekly, shown, ...change });
    const button = (group, label, isOn, act) => Object.assign(make(group, "button", "", label), { ariaPressed: isOn, onclick: act });
    this.tools.replaceChildren();
    const spans = make(this.tools, "div", "group");
    for (const name of Object.keys(ranges)) {
      button(spans, name, name === range, () => {
        this.showRange(name);
        this.draw();
        choose({ range: name });
      });
    }
    const bars = make(this.tools, "div", "group");
    button(bars, "Daily", !isWeekly, () => choose({ is_weekly: false }));
    button(bars, "Weekly", isWeekly, () => choose({ is_weekly: true }));
    const menu = Object.assign(make(this.tools, "details", ""), { open: wasOpen });
    make(menu, "summary", "", "Indicators");
    const list = make(menu, "div", "menu");
    for (const name of offered) {
      const label = make(list, "label", "");
      Object.assign(make(label, "input", ""), { type: "checkbox", value: name, checked: shown.includes(name) });
      label.append(name);
    }
    list.onchange = () => choose({ shown: [...list.querySelectorAll(":checked")].map((box) => box.value) });
    this.frame.onfocus = () => { menu.open = false; };
    this.tools.querySelectorAll("button, input")[focused]?.focus();
  }

  redraw() {
    this.waiting ||= requestAnimationFrame(() => {
      this.waiting = 0;
      this.draw();
    });
  }

  draw() {
    if (!this.data || this.width <= 0 || this.held?.level) return;
    const { data, c } = this;
    const first = Math.max(Math.ceil(this.from), 0);
    const last = Math.min(Math.floor(this.to), this.count - 1);
    const seen = (column) => c[column].slice(first, last + 1);
    const levels = last === this.count - 1 ? data.levels.map((level) => level.price) : [];
    const [low, high] = [Math.min(...seen("low"), ...levels), Math.max(...seen("high"), ...levels)];
    const room = (high - low || high / 100) * 0.1;
    [this.low, this.high] = [low - room, high + room];
    const look = getComputedStyle(this.root);
    const drawn = JSON.stringify([this.from, this.to, this.low, this.high, this.width, this.pricesHeight, look.color, data.marks]);
    if (drawn !== this.drawn || c !== this.drawnOf) {
      [this.drawn, this.drawnOf] = [drawn, c];
      const x = seen("close").map((_, at) => first + at);
      window.priceChartPlotly.react(this.plot, this.traces(x, seen), this.layout(x, look), { staticPlot: true });
    }
    this.drawLevels();
    this.point(null);
  }

  traces(x, seen) {
    const { data } = this;
    const line = (y, color, more) => ({ type: "scatter", mode: "lines", x, y, line: { color, width: 1.2 }, ...more });
    const axis = (pane) => (pane ? `y${data.panes.indexOf(pane) + 2}` : "y");
    const side = (color, fillcolor) => ({ line: { color, width: 1 }, fillcolor });
    const isCrowded = x.length > MOST_CANDLES;
    const traces = data.lines.map((each) =>
      each.isBars
        ? isCrowded
          ? line(seen(each.column), BARS, { yaxis: axis(each.pane), fill: "tozeroy" })
          : { type: "bar", x, y: seen(each.column), marker: { color: BARS }, yaxis: axis(each.pane) }
        : line(seen(each.column), each.colour, { yaxis: axis(each.pane) }),
    );
    const candles = { type: "candlestick", x, increasing: side(data.gain, "rgba(0,0,0,0)"), decreasing: side(data.loss, data.loss) };
    for (const name of ["open", "high", "low", "close"]) candles[name] = seen(name);
    traces.push(isCrowded ? line(seen("close"), data.gain) : candles);
    const marks = data.marks.filter((mark) => mark.at >= x[0] && mark.at <= x.at(-1));
    const of = (name) => marks.map((mark) => mark[name]);
    const marker = { symbol: of("shape"), size: of("size"), color: of("colour"), opacity: 1, line: { width: 0 } };
    traces.push({ type: "scatter", mode: "markers", x: of("at"), y: of("price"), marker });
    if (data.fan) {
      const [now, close, then] = [this.count - 1, this.c.close.at(-1), this.count - 1 + data.fan.candles];
      const shape = { x: [now, then, then, now], y: [close, data.fan.high, data.fan.low, close] };
      traces.push(line([], "rgba(0,0,0,0)", { ...shape, fill: "toself", fillcolor: "rgba(47,134,166,0.2)" }));
    }
    return traces;
  }

  layout(x, look) {
    const { panes } = this.data;
    const step = Math.ceil(x.length / Math.max(this.width / 110, 1));
    const ticks = x.filter((at) => (this.count - 1 - at) % step === 0 && this.xOf(at) > 40);
    const axis = { side: "right", gridcolor: GRID, zeroline: false, automargin: false };
    const layout = {
      width: this.size.width,
      height: this.size.height,
      margin: { ...MARGIN, autoexpand: false },
      font: { color: look.color, family: look.fontFamily, size: 11 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false,
      annotations: [],
      xaxis: {
        range: [this.from, this.to],
        tickvals: ticks,
        ticktext: ticks.map((at) => this.dayOf(at)),
        tickangle: 0,
        gridcolor: GRID,
        zeroline: false,
        anchor: panes.length ? `y${panes.length + 1}` : "y",
        rangeslider: { visible: false },
      },
      yaxis: { ...axis, domain: [1 - this.pricesShare, 1], range: [this.low, this.high], tickformat: ",~f" },
    };
    panes.forEach((name, at) => {
      const top = 1 - this.pricesShare - PANE * at;
      const scale = name === "RSI" ? { tickvals: [30, 70], range: [5, 95] } : { tickvals: [] };
      layout[`yaxis${at + 2}`] = { ...axis, ...scale, domain: [Math.max(top - PANE, 0), top - 0.015] };
      layout.annotations.push({ text: name, x: 0, y: top, xref: "paper", yref: "paper", yanchor: "top", showarrow: false });
    });
    return layout;
  }

  drawLevels() {
    this.levels.replaceChildren();
    let above = -Infinity;
    let isMovedAside = false;
    const inView = [...this.data.levels, ...this.data.kept].filter((each) => each.price > this.low && each.price < this.high);
    for (const level of inView.sort((one, other) => other.price - one.price)) {
      const y = this.yOf(level.price);
      const line = make(this.levels, "div", `level${level.drags ? " drags" : ""}${level.id ? " kept" : ""}`);
      line.dataset.name = level.name;
      line.style.cssText = `top: ${y}px; --colour: ${level.colour}`;
      const label = make(line, "span", "", `${level.name} ${price(level.price)}`);
      isMovedAside = y - above < 17 && !isMovedAside; // or it would print over the one above
      above = y;
      if (isMovedAside) label.style.right = "8.5rem";
      if (level.drags) line.title = `Drag to move the ${level.name.toLowerCase()}`;
      if (level.id) {
        const remove = Object.assign(make(label, "button", "", "×"), { ariaLabel: `Remove the alert at ${price(level.price)}` });
        remove.onclick = () => this.tell("removed", level.id);
      }
    }
  }
}

export default async function ({ data, parentElement, setTriggerValue }) {
  if (!charts.has(parentElement)) charts.set(parentElement, new Chart(parentElement));
  const chart = charts.get(parentElement);
  chart.latest = data;
  await loadPlotly(data.library);
  // A call that a newer one overtook must hand back no clean-up, which would remove the newer one's chart.
  if (chart.latest !== data) return;
  chart.update(data, setTriggerValue);
  return () => {
    chart.sizes.disconnect();
    window.priceChartPlotly.purge(chart.plot);
    chart.root.remove();
    charts.delete(parentElement);
  };
}
