// Draws the markup that the extension sends, keeping the reader's place. Its values are already escaped.
const main = document.querySelector("main");
const focusable = () => [...main.querySelectorAll("a, summary, [tabindex]")];
let drawn;

addEventListener("message", ({ data }) => {
  if (typeof data !== "string" || data === drawn) return;
  const focused = focusable().indexOf(document.activeElement);
  const [title, open] = [main.querySelector("h1")?.textContent, main.querySelector("details")?.open];
  main.innerHTML = drawn = data;
  const details = main.querySelector("details");
  if (details && open !== undefined && title === main.querySelector("h1").textContent) details.open = open;
  focusable()[focused]?.focus({ preventScroll: true });
});

acquireVsCodeApi().postMessage("ready");
