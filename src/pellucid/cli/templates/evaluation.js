const wanted = document.getElementById("wanted");
wanted.addEventListener("input", () => (document.getElementById("advice").textContent = wanted.value));

const filter = document.getElementById("filter");
const mistakes = [...document.querySelectorAll("#mistakes > li")];

function applyFilter() {
  const { label, predicted, words } = Object.fromEntries(new FormData(filter));
  for (const mistake of mistakes) {
    const own = mistake.dataset;
    const hasLabels = [own.label, ""].includes(label) && [own.predicted, ""].includes(predicted);
    mistake.hidden = !hasLabels || !own.text.toLowerCase().includes(words.trim().toLowerCase());
  }
  const shown = mistakes.filter((mistake) => !mistake.hidden);
  document.getElementById("count").textContent = `${shown.length} of ${mistakes.length}`;
}

filter?.addEventListener("input", applyFilter);
filter?.addEventListener("submit", (event) => event.preventDefault());
for (const pair of document.querySelectorAll("button[data-label]")) {
  pair.addEventListener("click", () => {
    filter.reset();
    for (const name of ["label", "predicted"]) filter.elements[name].value = pair.dataset[name];
    applyFilter();
    filter.scrollIntoView();
    filter.elements.label.focus();
  });
}
