// The buttons over the price chart, and its menu of indicators.
import { make } from "./common.js";
import { MEASURE, TRENDLINE } from "./drawings.js";

export class Tools {
  constructor(chart, bar) {
    Object.assign(this, { chart, bar });
  }

  // Kept here too, so that a second choice made before Python answers does not undo the first.
  choose(change) {
    this.choices = { ...this.choices, ...change };
    this.chart.tell("chosen", this.choices);
  }

  button(group, label, isOn, act) {
    return Object.assign(make(group, "button", "", label), { ariaPressed: isOn, onclick: act });
  }

  draw() {
    const { chart, bar } = this;
    const { ranges, choices, trendlines } = chart.data;
    const drawn = JSON.stringify([choices, Object.keys(ranges)]);
    if (drawn === this.drawn) return;
    Object.assign(this, { drawn, choices });
    const wasOpen = bar.querySelector("details")?.open;
    const controls = () => [...bar.querySelectorAll("button, input, select")];
    const nameOf = (control) => control.ariaLabel ?? (control.textContent || control.parentElement.textContent);
    const focused = controls().includes(document.activeElement) && nameOf(document.activeElement);
    bar.replaceChildren();
    const spans = make(bar, "div", "group");
    for (const name of Object.keys(ranges)) {
      this.button(spans, name, name === choices.range, () => {
        chart.showRange(name);
        chart.draw();
        this.choose({ range: name });
      });
    }
    const bars = make(bar, "div", "group");
    this.button(bars, "Daily", !choices.is_weekly, () => this.choose({ is_weekly: false }));
    this.button(bars, "Weekly", choices.is_weekly, () => this.choose({ is_weekly: true }));
    const menu = Object.assign(make(bar, "details", ""), { open: wasOpen });
    make(menu, "summary", "", "Indicators");
    this.drawMenu(make(menu, "div", "menu"));
    chart.frame.onfocus = () => { menu.open = false; };
    this.hands = make(bar, "div", "group");
    for (const tool of trendlines ? [TRENDLINE, MEASURE] : [MEASURE]) {
      this.button(this.hands, tool, tool === chart.drawings.tool, () => {
        chart.drawings.take(tool === chart.drawings.tool ? null : tool);
        chart.frame.focus({ preventScroll: true });
      });
    }
    this.hands.lastChild.title = "Or hold Shift and drag";
    controls().find((control) => nameOf(control) === focused)?.focus();
  }

  showTaken(tool) {
    for (const button of this.hands?.children ?? []) button.ariaPressed = button.textContent === tool;
  }

  drawMenu(list) {
    const { offered, limits } = this.chart.data;
    const box = (name, checked, act) => {
      const label = make(list, "label", "");
      Object.assign(make(label, "input", ""), { type: "checkbox", checked, onchange: (event) => act(event.target.checked) });
      label.append(name);
    };
    const without = (average) => this.choices.averages.filter((each) => each.join() !== average.join());
    for (const average of this.choices.averages) box(average.join(" "), true, () => this.choose({ averages: without(average) }));
    const form = make(list, "form", "");
    const kind = Object.assign(make(form, "select", ""), { ariaLabel: "Kind of average" });
    for (const name of ["SMA", "EMA"]) make(kind, "option", "", name);
    const length = Object.assign(make(form, "input", ""), { type: "number", required: true, min: limits.shortest, max: limits.longest });
    length.ariaLabel = length.placeholder = "Length";
    length.oninput = () => length.setCustomValidity("");
    make(form, "button", "", "Add");
    form.onsubmit = (event) => {
      event.preventDefault();
      const average = [kind.value, length.valueAsNumber];
      if (without(average).length < limits.averages) return this.choose({ averages: [...without(average), average] });
      length.setCustomValidity(`The chart takes ${limits.averages} averages. Untick one first.`);
      length.reportValidity();
    };
    for (const name of offered) {
      box(name, this.choices.shown.includes(name), (isOn) => {
        const others = this.choices.shown.filter((each) => each !== name);
        this.choose({ shown: isOn ? [...others, name] : others });
      });
    }
  }
}
