// Trendlines, which Python keeps, and the ruler, which lasts until the next click. Each takes a drag or two clicks.
import { MARGIN, make, price, signed, within } from "./common.js";

export const [TRENDLINE, MEASURE] = ["Trendline", "Measure"];
const MAGNET = 6; // pixels from a high or a low, within which an end goes to it
const DAY = 86_400_000;

function shape(parent, tag, attributes) {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

export class Drawings {
  constructor(chart) {
    this.chart = chart;
    this.sheet = shape(chart.frame, "svg", { class: "drawings" });
    chart.frame.insertBefore(this.sheet, chart.levels);
    this.measured = make(chart.frame, "div", "measured");
  }

  take(tool) {
    Object.assign(this, { tool, sketch: null });
    this.chart.offer.replaceChildren();
    this.chart.tools.showTaken(tool);
    this.chart.frame.classList.toggle("is-drawing", Boolean(tool));
    this.chart.redraw();
  }

  // On a candle, and so never after the book's date.
  endAt({ x, y }) {
    const { chart } = this;
    const at = within(Math.round(chart.candleAt(x)), 0, chart.count - 1);
    const apart = (value) => Math.abs(chart.yOf(value) - y);
    const [nearest] = [chart.c.high[at], chart.c.low[at]].sort((one, other) => apart(one) - apart(other));
    const pointed = chart.priceAt(within(y, MARGIN.t, MARGIN.t + chart.pricesHeight));
    return { at, price: apart(nearest) < MAGNET ? nearest : Math.max(pointed, chart.data.tick) };
  }

  // Whether the press was meant for a drawing.
  press(event, place) {
    if (event.shiftKey && !this.tool) this.take(MEASURE);
    if (this.tool) {
      this.sketch ??= { tool: this.tool, start: place, ends: [this.endAt(place), this.endAt(place)] };
      this.chart.frame.setPointerCapture(event.pointerId);
      return true;
    }
    const hadRuler = Boolean(this.sketch);
    if (hadRuler) this.take(null);
    const line = event.target.closest(".trendline");
    if (line) this.chart.ask(place, "Remove the trendline", () => this.chart.tell("erased", line.dataset.id));
    return hadRuler || Boolean(line);
  }

  move(place) {
    if (!this.tool || !this.sketch) return;
    this.sketch.ends[1] = this.endAt(place);
    this.draw();
  }

  release(place) {
    const { tool, sketch, chart } = this;
    if (!tool || !sketch) return;
    this.move(place);
    const isStill = Math.hypot(place.x - sketch.start.x, place.y - sketch.start.y) <= 3;
    if (isStill || (tool === TRENDLINE && sketch.ends[0].at === sketch.ends[1].at)) return; // it waits for its other end
    this.take(null);
    if (tool === MEASURE) this.sketch = sketch;
    else {
      chart.data.trendlines.push({ id: "", ends: sketch.ends.toSorted((one, other) => one.at - other.at) });
      chart.tell("drawn", { series: chart.data.series, ends: sketch.ends });
    }
  }

  segment(parent, [one, other], className = "") {
    const { chart } = this;
    const ends = { x1: chart.xOf(one.at), y1: chart.yOf(one.price), x2: chart.xOf(other.at), y2: chart.yOf(other.price) };
    shape(parent, "line", { ...ends, class: className });
    return ends;
  }

  draw() {
    const { chart, sheet, sketch } = this;
    sheet.setAttribute("width", chart.size.width - MARGIN.r);
    sheet.setAttribute("height", MARGIN.t + chart.pricesHeight);
    sheet.replaceChildren();
    this.measured.textContent = "";
    for (const line of chart.data.trendlines ?? []) this.drawTrendline(line);
    if (!sketch) return;
    const drawn = this.segment(sheet, sketch.ends);
    if (sketch.tool === MEASURE) this.drawRuler(sketch.ends, drawn);
  }

  // It goes on, dashed, to the last candle, where a break of it would show.
  drawTrendline({ id, ends: [one, other] }) {
    const label = `Trendline from ${price(one.price)} to ${price(other.price)}. Delete removes it.`;
    const group = shape(this.sheet, "g", { class: "trendline", "data-id": id, tabindex: 0, role: "img", "aria-label": label });
    const last = this.chart.count - 1;
    const slope = (other.price - one.price) / (other.at - one.at); // unknown if both ends are in one week
    const onward = Number.isFinite(slope) ? { at: last, price: other.price + slope * (last - other.at) } : other;
    this.segment(group, [one, other]);
    this.segment(group, [other, onward], "onward");
    this.segment(group, [one, other], "grip");
    this.segment(group, [other, onward], "grip");
    group.onkeydown = (event) => {
      if (["Delete", "Backspace"].includes(event.key)) this.chart.tell("erased", id);
    };
  }

  drawRuler([one, other], { x1, y1, x2, y2 }) {
    const { chart, measured } = this;
    const [left, top, width, height] = [Math.min(x1, x2), Math.min(y1, y2), Math.abs(x2 - x1), Math.abs(y2 - y1)];
    shape(this.sheet, "rect", { x: left, y: top, width, height });
    const counted = (count, unit) => `${count} ${unit}${count === 1 ? "" : "s"}`;
    const [from, to] = [chart.c.day[one.at], chart.c.day[other.at]];
    const isBlind = typeof from === "number";
    const days = isBlind ? counted(Math.abs(to - from), "trading day") : counted(Math.abs(Date.parse(to) - Date.parse(from)) / DAY, "day");
    const move = `${signed(100 * (other.price / one.price - 1), 2)}% (${price(Math.abs(other.price - one.price))})`;
    measured.textContent = `${move}, ${counted(Math.abs(other.at - one.at), "bar")}, ${days}`;
    const rightmost = Math.min(chart.size.width - MARGIN.r, ...[...chart.levels.querySelectorAll("span")].map((label) => label.offsetLeft));
    measured.style.left = `${Math.max(Math.min(left + (width - measured.offsetWidth) / 2, rightmost - measured.offsetWidth - 2), 0)}px`;
    measured.style.top = `${top > 26 ? top - 26 : Math.min(top + height + 4, chart.pricesHeight - 40)}px`;
  }
}
