// Each tab has an address, so that a reload, Back and Forward all find it.
const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));

function showTab() {
  const chosen = tabs.find((tab) => location.search === `?${panelOf(tab).id}`) ?? tabs[0];
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    panelOf(tab).hidden = tab !== chosen;
  }
}

function chooseTab(tab) {
  if (panelOf(tab).hidden) history.pushState(null, "", `?${panelOf(tab).id}`);
  showTab();
  tab.focus();
}

tabs.forEach((tab, place) => {
  tab.addEventListener("click", () => chooseTab(tab));
  tab.addEventListener("keydown", (event) => {
    const to = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    chooseTab(tabs.at(to));
  });
});
addEventListener("popstate", showTab);
showTab();
