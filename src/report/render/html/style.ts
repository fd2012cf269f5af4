export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fafaf8, #14161a);
  --card: light-dark(#ffffff, #1c1f25);
  --shade: light-dark(#f1f1ee, #23272e);
  --line: light-dark(#d8d8d2, #383e48);
  --ink: light-dark(#1d2025, #e6e8ec);
  --faint: light-dark(#595f69, #a3aab6);
  --red: light-dark(#b3261e, #ff9389);
  --green: light-dark(#17692f, #72d68f);
  --amber: light-dark(#855400, #ecbc5c);
  --violet: light-dark(#6d3cc2, #c5a6ff);
  --blue: light-dark(#1657b5, #8ab9ff);
  --tone: var(--faint);
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
[data-theme=light] { color-scheme: light; }
[data-theme=dark] { color-scheme: dark; }
.block, .error, .before, .removed { --tone: var(--red); }
.pass, .accepted, .after, .added { --tone: var(--green); }
.undecided, .warning { --tone: var(--amber); }
.review { --tone: var(--violet); }
.info, svg .changed { --tone: var(--blue); }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }
html { scroll-padding-top: 5rem; }
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem 1rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
code, kbd, footer, .sides, svg { font: 12px/1.6 var(--mono); }
header { display: flex; gap: 1rem; align-items: start; justify-content: space-between; padding: 1rem 1.25rem;
  border-left: 6px solid var(--tone); border-radius: 8px; background: color-mix(in srgb, var(--tone) 10%, var(--card)); }
h1 { margin: 0; color: var(--tone); font-size: 1.6rem; }
h2 { margin: 2rem 0 0.5rem; font-size: 1.15rem; }
h2[id] { padding-top: 1rem; border-top: 2px solid var(--line); }
h3 { margin: 1.25rem 0 0.4rem; color: var(--faint); font-size: 1rem; }
a { color: var(--blue); }
header p { margin: 0; }
button, #filter { padding: 0.35rem 0.7rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; }
button { flex: none; cursor: pointer; }
#controls { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0.4rem 1rem; align-items: center;
  padding: 0.8rem 0; background: var(--page); }
#filter { flex: 0 1 20rem; min-width: 0; }
.keys { margin-left: auto; font-size: 13px; }
.keys, .place, footer, output, .chain code { color: var(--faint); }
kbd { padding: 0 0.35rem; border: 1px solid var(--line); border-radius: 4px; background: var(--card); }
.finding, figure { margin: 0 0 0.8rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
summary { padding: 0.6rem 0.9rem; cursor: pointer; }
.finding > p { margin: 0; padding: 0.6rem 0.9rem; border-top: 1px solid var(--line); }
.finding > p code { margin-left: 0.5rem; }
.message { display: block; margin-top: 0.2rem; font-weight: 600; }
.badge { padding: 0.05rem 0.5rem; border-radius: 1rem; background: var(--tone); color: var(--card); font-size: 12px;
  font-weight: 700; }
table { border-collapse: collapse; }
th { text-align: left; }
.data th, .data td { padding: 0.3rem 0.9rem 0.3rem 0; border-bottom: 1px solid var(--line); overflow-wrap: break-word; }
.sides { width: 100%; table-layout: fixed; }
.sides th { padding: 0.2rem 0.9rem; border-top: 1px solid var(--line); background: var(--shade); }
.sides th span { color: var(--faint); font-weight: 400; }
.sides tbody + tbody { border-top: 1px dashed var(--line); }
.sides td { padding: 0 0.5rem; vertical-align: top; white-space: pre-wrap; }
col.number { width: 3.6rem; }
td.number { color: var(--faint); text-align: right; user-select: none; }
td.absent { background: var(--shade); }
td.changed { background: color-mix(in srgb, var(--tone) 13%, var(--card)); }
td.evidence { font-weight: 700; }
td.evidence:not(.changed) { --tone: var(--blue); background: color-mix(in srgb, var(--tone) 11%, var(--card)); }
td.number.evidence { box-shadow: inset 3px 0 var(--tone); }
td.number.changed.before::after { content: "−"; }
td.number.changed.after::after { content: "+"; }
del, ins { text-decoration: none; }
td em { color: var(--faint); font-weight: 400; }
.scroll { overflow-x: auto; }
.scroll + .scroll { margin-top: 1rem; }
svg { display: block; margin: 0.8rem auto 0; }
svg text { fill: var(--ink); text-anchor: middle; dominant-baseline: central; }
.box rect { fill: color-mix(in srgb, var(--tone) 9%, var(--card)); stroke: var(--tone); }
.arrow path { fill: none; stroke: var(--tone); }
.arrow polygon { fill: var(--tone); }
.arrow text { fill: var(--tone); stroke: var(--card); stroke-width: 6px; paint-order: stroke; }
.arrow.added path, .box.added rect { stroke-width: 2.2; }
.arrow.removed path, .box.removed rect { stroke-dasharray: 5 4; }
figure summary { color: var(--faint); font-size: 13px; }
footer { margin-top: 2rem; }
@media print { #controls, button { display: none; } }
`;
