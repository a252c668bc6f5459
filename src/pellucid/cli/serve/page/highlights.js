// A highlight is a pair of [[marks]] in the source, and nothing else. So it survives edits and reloads, and can be
// typed. A copy of the text behind the box colours each one.
const source = document.getElementById("steer-source");
const [backdrop, chips, hint] = [".backdrop", ".chips", ".highlighting .hint"].map((name) => source.form.querySelector(name));

// Each one's start and end, marks included. A backslash makes a pair of brackets text.
function highlights() {
  const marks = [...source.value.matchAll(/\\?(?:\[\[|\]\])/g)].filter(([mark]) => mark.length === 2);
  return marks.flatMap((mark, place) =>
    mark[0] === "[[" && marks[place + 1]?.[0] === "]]" ? [[mark.index, marks[place + 1].index + 2]] : [],
  );
}

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function drawHighlights() {
  let position = 0;
  backdrop.replaceChildren();
  chips.replaceChildren();
  for (const [start, end] of highlights()) {
    const text = source.value.slice(start + 2, end - 2);
    backdrop.append(source.value.slice(position, start), element("mark", { textContent: `[[${text}]]` }));
    const chip = element("button", { type: "button", ariaLabel: `Remove the highlight ${text}`, title: "Remove" });
    chip.append(element("span", { textContent: text }), "×");
    chip.addEventListener("click", () => rewrite(start, end, text));
    chips.append(chip);
    position = end;
  }
  backdrop.append(`${source.value.slice(position)} `); // The space keeps an empty last line
}

function rewrite(start, end, text) {
  source.setRangeText(text, start, end, "end");
  source.dispatchEvent(new Event("input", { bubbles: true }));
  source.focus({ preventScroll: true });
  source.form.requestSubmit();
}

function highlightSelection() {
  let { selectionStart: start, selectionEnd: end } = source;
  // A backslash just before a mark would make it text.
  while (start < end && /\s/.test(source.value[start])) start++;
  while (start < end && /[\s\\]/.test(source.value[end - 1])) end--;
  hint.textContent = start < end ? "or Alt+H" : "Select some of the source first.";
  if (start === end) return;
  while (source.value[start - 1] === "\\") start--;
  // The selection takes in any highlights that it touches.
  const touched = highlights().filter(([first, last]) => first < end && last > start);
  [start, end] = [Math.min(start, ...touched.flat()), Math.max(end, ...touched.flat())];
  const cuts = [start, ...touched.flatMap(([first, last]) => [first, first + 2, last - 2, last]), end];
  const kept = cuts.map((cut, place) => (place % 2 ? "" : source.value.slice(cut, cuts[place + 1])));
  rewrite(start, end, `[[${kept.join("")}]]`);
}

document.getElementById("highlight").addEventListener("click", highlightSelection);
source.addEventListener("keydown", (event) => {
  if (event.altKey && !event.ctrlKey && event.code === "KeyH") {
    event.preventDefault();
    highlightSelection();
  }
});
source.addEventListener("input", drawHighlights);
drawHighlights();
