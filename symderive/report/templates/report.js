const form = document.getElementById("filter");
const boxes = [...form.querySelectorAll("[type=checkbox]")];
const search = form.querySelector("[type=search]");
const alarms = ["refuted", "ill-shaped", "conditional", "suspect"];

function applyFilter() {
  const kinds = boxes.filter((box) => box.checked).map((box) => box.value);
  const words = search.value.trim().toLowerCase();
  const holdsWords = (element) => element.textContent.toLowerCase().includes(words);
  for (const section of document.querySelectorAll("section")) {
    const isNamed = holdsWords(section.querySelector("h2"));
    const cards = [...section.querySelectorAll("article")];
    for (const card of cards) {
      card.hidden = !kinds.includes(card.dataset.kind) || !(isNamed || holdsWords(card));
    }
    section.hidden = cards.length ? cards.every((card) => card.hidden) : !isNamed;
  }
  document.getElementById("nothing").hidden = !!document.querySelector("section:not([hidden])");
}

function showOnly(isWanted) {
  for (const box of boxes) box.checked = isWanted(box.value);
  applyFilter();
}

form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("alarms").addEventListener("click", () => {
  const isNarrowed = boxes.every((box) => box.checked === alarms.includes(box.value));
  showOnly((kind) => isNarrowed || alarms.includes(kind));
});
// A link from the table must not lead to something that the filter hides.
document.getElementById("files")?.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link && document.querySelector(link.hash).closest("[hidden]")) {
    search.value = "";
    showOnly(() => true);
  }
});
