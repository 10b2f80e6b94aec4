// Shows the verdict on each answer, and keeps the answers in the browser. The sheet says what
// form an answer has and which answers are right, and holds the words.

import { recall, remember } from "../../../../bayes/pages/static/storage.js";

/**
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @returns {"right" | "wrong" | "unread"}
 */
function verdictOn(field) {
  if (!field.validity.valid) return "unread";
  const answer = Number(field.value.replace(",", ".").replace("−", "-"));
  const { least, most } = field.dataset;
  return Number(least) <= answer && answer <= Number(most) ? "right" : "wrong";
}

for (const box of document.querySelectorAll(".check")) {
  const field = /** @type {HTMLInputElement} */ (box.querySelector("input, select"));
  const status = /** @type {HTMLElement} */ (box.querySelector("output"));
  const key = `wumpus-practice ${location.pathname} ${field.name}`;
  const check = () => {
    const verdict = verdictOn(field);
    status.className = verdict;
    status.textContent = status.dataset[verdict] ?? "";
    remember(`${key} checked`, field.value);
    if (verdict !== "unread") box.closest("section")?.classList.add("tried");
  };
  box.querySelector("button")?.addEventListener("click", check);
  field.addEventListener("keydown", (event) => event.key === "Enter" && check());
  field.addEventListener("input", () => {
    status.textContent = "";
    remember(key, field.value);
  });
  field.value = recall(key) ?? "";
  if (field.value && field.value === recall(`${key} checked`)) check();
}
