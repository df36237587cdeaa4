const form = document.getElementById("filter");
const boxes = [...form.querySelectorAll("[type=checkbox]")];
const search = form.querySelector("[type=search]");
const button = document.getElementById("alarms");
const alarms = form.dataset.alarms.split(" ");
// What a link led to stays in view until the filter is next changed.
const followed = new Set();

const isNarrowed = () => boxes.every((box) => box.checked === alarms.includes(box.value));

function applyFilter() {
  const kinds = boxes.filter((box) => box.checked).map((box) => box.value);
  const words = search.value.trim().toLowerCase();
  const holdsWords = (element) => element.textContent.toLowerCase().includes(words);
  for (const section of document.querySelectorAll("section")) {
    const isNamed = holdsWords(section.querySelector("h2"));
    const cards = [...section.querySelectorAll("article")];
    for (const card of cards) {
      const isWanted = kinds.includes(card.dataset.kind) && (isNamed || holdsWords(card));
      card.hidden = !(isWanted || followed.has(card));
    }
    section.hidden = cards.length ? cards.every((card) => card.hidden) : !isNamed;
  }
  document.getElementById("nothing").hidden = !!document.querySelector("section:not([hidden])");
  button.textContent = isNarrowed() ? "Show all" : "Alarms only";
}

function showOnly(isWanted) {
  for (const box of boxes) box.checked = isWanted(box.value);
  followed.clear();
  applyFilter();
}

function follow(hash) {
  const target = document.getElementById(hash.slice(1));
  if (target) {
    const steps = target.querySelectorAll("article:not([data-kind=stated])");
    for (const card of [target, ...steps]) followed.add(card);
    applyFilter();
  }
}

form.addEventListener("input", () => {
  followed.clear();
  applyFilter();
});
form.addEventListener("submit", (event) => event.preventDefault());
button.addEventListener("click", () => {
  const showsAll = isNarrowed();
  showOnly((kind) => showsAll || alarms.includes(kind));
});
document.addEventListener("click", (event) => follow(event.target.closest("a")?.hash ?? ""));

const hasAlarms = boxes.some((box) => alarms.includes(box.value));
button.hidden = !hasAlarms;
showOnly((kind) => !hasAlarms || alarms.includes(kind));
follow(location.hash);
