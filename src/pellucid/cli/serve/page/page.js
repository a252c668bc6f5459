const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

function choose(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
  history.replaceState(null, "", `?${panelOf(chosen).id}`);
}

tabs.forEach((tab, place) => {
  tab.addEventListener("click", () => choose(tab));
  tab.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choose(tabs.at(to));
    tabs.at(to).focus();
  });
});
choose(tabs.find((tab) => location.search === `?${panelOf(tab).id}`) ?? tabs[0]);

// A browser counts an emoji as two, and Pellucid as one.
function selected(area) {
  const ends = [area.selectionStart, area.selectionEnd];
  return area.value.slice(...ends).trim() ? [ends.map((end) => [...area.value.slice(0, end)].length)] : null;
}

async function ask(form) {
  const fields = Object.fromEntries(new FormData(form));
  if (form.parentElement.id === "steer") fields.highlights = selected(form.elements.source);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(fields) };
  try {
    return await (await fetch(form.action, request)).json();
  } catch {
    return { error: "The server did not answer. Is pellucid serve still running?" };
  }
}

for (const form of document.forms) {
  const [status, result] = [".status", ".result"].map((name) => form.parentElement.querySelector(name));
  let latest = 0;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const own = ++latest;
    status.classList.remove("error");
    status.textContent = "Working… A model's first use also loads it, or downloads it.";
    result.ariaBusy = true;
    const reply = await ask(form);
    if (own !== latest) return;
    status.classList.toggle("error", "error" in reply);
    status.textContent = reply.error ? `Error: ${reply.error}` : "";
    result.innerHTML = reply.html ?? ""; // The server has escaped every text in it
    result.ariaBusy = false;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

const steering = document.querySelector("#steer form");
const { source, strength } = steering.elements;
// A drag can end outside the box.
source.addEventListener("mousedown", () => {
  const steer = () => setTimeout(() => selected(source) && steering.requestSubmit());
  document.addEventListener("mouseup", steer, { once: true });
});
strength.addEventListener("input", () => (steering.querySelector("output").value = strength.value));
strength.addEventListener("change", () => steering.requestSubmit());
