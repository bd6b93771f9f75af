// What htmx leaves to the page: the dialog, notices, and keeping the player's place across a swap.
// Every page also works without this file.

const dialog = document.getElementById("dialog");
const toast = document.getElementById("notice");
const ITEMS = ".card, .rows > li";
const NOTICE_MS = 4500;

const on = (name, listener) => document.addEventListener(name, listener);
const byId = (id) => (id ? document.getElementById(id) : null);
const all = (selector) => [...document.querySelectorAll(selector)];

let noticeTimer;

function say(text) {
  clearTimeout(noticeTimer);
  // A new node each time, so that a screen reader repeats a notice that is the same as the last.
  toast.replaceChildren(Object.assign(document.createElement("span"), { textContent: text }));
  noticeTimer = setTimeout(() => toast.replaceChildren(), NOTICE_MS);
}

on("notice", (event) => say(event.detail.text));

for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  on(failure, () => {
    const form = dialog.querySelector(".particulars");
    if (!dialog.open) return say(document.body.dataset.failure);
    // What was typed stays, to be sent again.
    const error = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    error.textContent = document.body.dataset.failure;
    form.querySelector(".error")?.remove();
    form.prepend(error);
  });
}

if (toast.textContent) {
  say(toast.textContent);
  history.replaceState(null, "", location.pathname);
}

// Signing in to the admin in another tab replaces the CSRF secret that this page was rendered with.
on("htmx:configRequest", ({ detail }) => {
  const secret = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (secret && detail.verb === "post") detail.parameters.csrfmiddlewaretoken = secret;
});

// A control that a reload replaced while its request was out can no longer pass on the answer's events.
on("htmx:afterRequest", ({ detail: { requestConfig, xhr } }) => {
  if (requestConfig.elt.isConnected || xhr.status !== 204) return;
  const events = JSON.parse(xhr.getResponseHeader("HX-Trigger") ?? "{}");
  for (const [name, detail] of Object.entries(events)) htmx.trigger(document.body, name, detail);
});
on("changed", (event) => dialog.contains(event.target) && dialog.close());
dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());
dialog.addEventListener("click", (event) => {
  if (!event.target.closest("[data-close]")) return;
  event.preventDefault();
  dialog.close();
});

let place;

on("htmx:beforeSwap", () => {
  const focused = document.activeElement;
  const item = focused.closest(ITEMS);
  place = {
    focused,
    itemId: item?.id,
    itemNumber: all(ITEMS).indexOf(item),
    opened: all("details[open]").map((details) => details.id),
  };
});

on("htmx:afterSwap", ({ target }) => {
  if (target === dialog) {
    if (!dialog.open) dialog.showModal();
    return (dialog.querySelector("[autofocus]") ?? byId("dialog-title")).focus();
  }
  for (const id of place.opened) byId(id)?.setAttribute("open", "");
  byId("spoken").textContent = document.querySelector("[data-speak]")?.textContent ?? "";

  const field = target.querySelector("[autofocus]");
  if (field) {
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  } else if (!place.focused.isConnected) {
    restoreFocus();
  }
});

// The same control, else the card that held it, else the one that has taken its place.
function restoreFocus() {
  const items = all(ITEMS);
  const neighbour = items[Math.min(place.itemNumber, items.length - 1)];
  if (neighbour) neighbour.tabIndex = -1;
  for (const element of [byId(place.focused.id), byId(place.itemId), neighbour, byId("sheet")]) {
    element?.focus({ preventScroll: true });
    if (document.activeElement === element) return;
  }
}

on("htmx:afterRequest", ({ detail }) => {
  if (detail.requestConfig.triggeringEvent?.submitter?.name === "page") byId("search").scrollIntoView();
});

on("keydown", (event) => {
  if (event.key === "Escape" && !event.isComposing) event.target.closest(".editing")?.querySelector("[data-cancel]").click();
});

on("change", ({ target }) => {
  if (target.id === "choose-all" || target.id === "choosing") {
    for (const box of all(".pick, #choose-all")) box.checked = target.id === "choose-all" && target.checked;
  }
  const count = all(".pick:checked").length;
  byId("chosen-count")?.replaceChildren(count ? `(${count})` : "");
});

// While choosing, a tap anywhere on a card ticks it.
on("click", ({ target }) => {
  if (byId("choosing")?.checked && !target.matches(".pick")) target.closest(ITEMS)?.querySelector(".pick")?.click();
});
