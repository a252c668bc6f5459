// Each form sends its verb's request, shows its progress, and remembers its fields and its result.
const fieldsOf = (form) => Object.fromEntries(new FormData(form));

// The browser forgets these when its tab is closed. It may also refuse to store them.
function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    console.warn(`A reload will lose ${key}.`, error);
  }
}

function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key));
  } catch {
    return null;
  }
}

// The server sends a line of JSON for each step of progress, and then its reply.
async function ask(form, body, signal, onProgress) {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  const response = await fetch(form.action, { method: "POST", headers, body, signal });
  if (!response.ok) return response.json();
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (pending + chunk.value).split("\n");
    pending = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (!message.progress) return message;
      onProgress(message.progress);
    }
  }
  throw new Error("The reply was cut short.");
}

function connect(form) {
  const panel = form.closest("[role=tabpanel]");
  const [status, working, stale, result] = [".status", ".working", ".stale", ".result"].map((name) => panel.querySelector(name));
  const request = () => JSON.stringify(fieldsOf(form));
  let shown = recall(`${panel.id} result`);
  let running = null;

  function say(message, isError = false) {
    status.textContent = message;
    status.classList.toggle("error", isError);
  }

  function markIfStale() {
    stale.hidden = !shown || shown.request === request();
    result.classList.toggle("outdated", !stale.hidden);
  }

  function showProgress({ description, done, total }, started) {
    const [bar, words] = working.children;
    if (total) bar.value = done / total;
    else bar.removeAttribute("value");
    const seconds = Math.round((Date.now() - started) / 1000);
    words.textContent = `${description}${total ? `, ${done} of ${total}` : ""} (${seconds} s)`;
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    running?.abort(); // The server stops the work of a request that is dropped
    const own = (running = new AbortController());
    const [body, started] = [request(), Date.now()];
    say("");
    showProgress({ description: "starting" }, started);
    working.hidden = false;
    result.ariaBusy = true;
    panel.querySelector(".output").scrollIntoView({ block: "nearest" });
    const reply = await ask(form, body, own.signal, (stage) => showProgress(stage, started)).catch(() => ({
      error: "The server did not answer. Is pellucid serve still running? Its terminal may say why.",
    }));
    if (own !== running) return;
    if (working.contains(document.activeElement)) form.querySelector(".run").focus({ preventScroll: true });
    working.hidden = true;
    result.ariaBusy = false;
    if (own.signal.aborted) say("Cancelled.");
    else if (reply.error) say(`Error: ${reply.error}`, true);
    else {
      shown = { request: body, html: reply.html };
      remember(`${panel.id} result`, shown);
      result.innerHTML = shown.html; // The server has escaped every text in it
    }
    markIfStale();
  });
  working.querySelector("button").addEventListener("click", () => running.abort());
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    if (event.key === "Escape") running?.abort();
  });
  form.addEventListener("input", () => {
    remember(`${panel.id} fields`, fieldsOf(form));
    markIfStale();
  });

  for (const [name, value] of Object.entries(recall(`${panel.id} fields`) ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  const { model } = form.elements;
  model.selectedIndex = Math.max(model.selectedIndex, 0); // The remembered model may be gone
  if (shown) result.innerHTML = shown.html;
  markIfStale();
}

for (const form of document.forms) connect(form);

// The sample's output belongs to the sample's source.
const attributing = document.querySelector("#attribute form").elements;
attributing.source.addEventListener("input", () => {
  if (attributing.target.value === attributing.target.defaultValue) attributing.target.value = "";
});

// The arrow keys change a slider at every step, so a request waits until it rests.
const slider = document.getElementById("steer-strength");
const showStrength = () => (slider.form.querySelector("output").value = slider.value);
let resting;
slider.addEventListener("input", () => {
  clearTimeout(resting);
  showStrength();
});
slider.addEventListener("change", () => (resting = setTimeout(() => slider.form.requestSubmit(), 600)));
slider.form.addEventListener("submit", () => clearTimeout(resting));
showStrength();
