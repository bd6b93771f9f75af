"use strict";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A list of words as chips. Each chip is a hidden input, so the form posts them like any repeated field.
class Tags extends HTMLElement {
  static separators = /[,，、;；|\n]/;

  connectedCallback() {
    if (this.input) return;
    // Named as well, so that words not yet confirmed with Enter are saved too.
    this.input = element("input", {
      type: "text",
      id: this.getAttribute("input-id"),
      name: this.getAttribute("name"),
      placeholder: this.getAttribute("placeholder"),
      autocomplete: "off",
    });
    this.append(this.input);
    JSON.parse(this.getAttribute("value")).forEach((tag) => this.add(tag));
    this.addEventListener("click", () => this.input.focus());
    this.input.addEventListener("keydown", (event) => this.onKey(event));
    this.input.addEventListener("input", (event) => event.isComposing || this.splitTyped());
    this.input.addEventListener("compositionend", () => this.splitTyped());
  }

  get chips() {
    return [...this.querySelectorAll(".j-tag")];
  }

  onKey(event) {
    // With a Chinese input method, Enter first confirms the characters.
    if (event.isComposing) return;
    if (event.key === "Enter") {
      event.preventDefault();
      this.commit([this.input.value]);
    } else if (event.key === "Backspace" && !this.input.value && !event.repeat) {
      this.chips.at(-1)?.remove();
    }
  }

  splitTyped() {
    const tags = this.input.value.split(Tags.separators);
    if (this.hasAttribute("split") && tags.length > 1) this.commit(tags);
  }

  commit(tags) {
    tags.forEach((tag) => this.add(tag.trim()));
    this.input.value = "";
  }

  add(tag) {
    if (!tag || this.chips.some((chip) => chip.firstChild.data === tag)) return;
    const chip = element("span", { className: "j-tag", textContent: tag });
    const remove = element("button", { type: "button", textContent: "×", onclick: () => chip.remove() });
    remove.ariaLabel = `${this.getAttribute("remove-label")} ${tag}`;
    chip.append(element("input", { type: "hidden", name: this.input.name, value: tag }), remove);
    this.input.before(chip);
  }
}
customElements.define("jide-tags", Tags);

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-dismiss]");
  if (!button) return;
  if (button.dataset.accept) button.form.elements.content.value = button.dataset.accept;
  button.closest(button.dataset.dismiss).remove();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-page]")) {
    document.querySelectorAll("[name=chosen]").forEach((box) => (box.checked = target.checked));
  } else if (target.name === "chosen" && !target.checked) {
    // "All" must not stay ticked over an entry that was just left out.
    document.querySelectorAll("[data-tick-page]").forEach((box) => (box.checked = false));
  }
});

// Typing is never lost in silence: not to a new search, a closed tab, an error or an ended session.
const trouble = () => document.getElementById("j-trouble");
const hasUnsavedEntry = () => document.querySelector(".j-palace .j-editor[data-typed]");

document.addEventListener("input", ({ target }) => target.closest(".j-editor")?.toggleAttribute("data-typed", true));
addEventListener("beforeunload", (event) => hasUnsavedEntry() && event.preventDefault());
document.addEventListener("htmx:beforeRequest", (event) => {
  const replacesList = event.detail.target.id === "j-list";
  if (replacesList && hasUnsavedEntry() && !confirm(trouble().dataset.unsaved)) event.preventDefault();
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!trouble()) return;
  const failed = detail.isError || new URL(detail.xhr.responseURL).pathname.endsWith("/login/");
  trouble().hidden = !failed;
  if (failed) detail.shouldSwap = false;
});
document.addEventListener("htmx:sendError", () => trouble()?.removeAttribute("hidden"));
