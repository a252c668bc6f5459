// Pointing at a word of a comparison or at a claim, or tabbing to it, outlines what it is linked to.
function showLinks(event) {
  const word = event.target.closest("[data-links], [data-word][title]");
  if (!word) return;
  const card = word.closest(".pellucid");
  const linked = [word.dataset.word, ...(word.dataset.links ?? "").split(" ")];
  for (const other of card.querySelectorAll("[data-word]")) {
    other.classList.toggle("linked", linked.includes(other.dataset.word));
  }
  const line = card.querySelector(".links");
  if (line) line.textContent = word.title;
}
document.addEventListener("mouseover", showLinks);
document.addEventListener("focusin", showLinks);
