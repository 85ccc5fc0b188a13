// What the price chart's parts share: its margins, and how it writes numbers.
export const MARGIN = { l: 2, r: 62, t: 4, b: 22 };
export const GUTTER = 28; // pixels after the last candle, so that the levels' labels do not hide it

export const price = (value) => value.toLocaleString("en-IN", { minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const signed = (value, digits) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;
export const within = (value, low, high) => Math.min(Math.max(value, low), high);

export function short(value) {
  const size = Math.abs(value);
  if (size >= 1e7) return `${(value / 1e7).toFixed(2)} Cr`;
  if (size >= 1e5) return `${(value / 1e5).toFixed(2)} L`;
  return value.toLocaleString("en-IN", size < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: size < 1000 ? 2 : 0 });
}

export function make(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}
