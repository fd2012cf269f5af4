/** The page's filter, keys and theme. Without it the page shows everything, and hides these controls. */
export const SCRIPT = `
const all = (selector) => [...document.querySelectorAll(selector)];
const [controls, filter, shown, theme] = ["controls", "filter", "shown", "theme"].map((id) => document.getElementById(id));
const items = all("[data-item]").map((element) => ({ element, text: element.textContent.toLowerCase() }));
controls.hidden = items.length === 0;
theme.hidden = false;

controls.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(" ").filter(Boolean);
  const off = all("#controls [type=checkbox]:not(:checked)").map((box) => box.value);
  for (const { element, text } of items) {
    element.hidden = off.includes(element.dataset.item) || !words.every((word) => text.includes(word));
  }
  const visible = items.filter(({ element }) => !element.hidden).length;
  shown.value = visible === items.length ? "" : visible + " of " + items.length + " shown";
});

theme.addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
});

function move(step) {
  const summaries = all(".finding:not([hidden]) > summary");
  const at = summaries.findIndex((summary) => summary.parentNode.contains(document.activeElement));
  summaries[at < 0 ? 0 : at + step]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = event.target === filter
    ? { Enter: () => move(1) }
    : { "/": () => filter.focus(), j: () => move(1), k: () => move(-1) };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
});
`;
