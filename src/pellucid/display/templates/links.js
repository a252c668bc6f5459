// Pointing at a word of a comparison, or tabbing to it, outlines its partners and spells out its links.
function showLinks(event) {
  const word = event.target.closest("[data-word]");
  if (!word) return;
  const card = word.closest(".pellucid");
  const linked = [word.dataset.word, ...(word.dataset.links ?? "").split(" ")];
  for (const other of card.querySelectorAll("[data-word]")) {
    other.classList.toggle("linked", linked.includes(other.dataset.word));
  }
  let line = card.querySelector(".links");
  if (!line) {
    line = Object.assign(document.createElement("p"), { className: "links label", role: "status" });
    card.querySelector("table").before(line);
  }
  line.textContent = word.title;
}
document.addEventListener("mouseover", showLinks);
document.addEventListener("focusin", showLinks);
