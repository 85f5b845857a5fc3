"use strict";

function showError(element, error) {
  if (element.textContent === (error ?? "")) return;
  element.textContent = error ?? "";
  if (error) element.scrollIntoView({ block: "nearest" });
}

function openDialog(dialog) {
  showError(dialog.querySelector(".error"), null);
  dialog.showModal();
}

/** Where the referee's answer is no, the dialog stays open with the reason. */
function settle(dialog, answer, close = true) {
  showError(dialog.querySelector(".error"), answer?.error);
  if (!answer?.error && close) dialog.close();
  return !answer?.error;
}

const send = async (dialog, path, body, close) => settle(dialog, await ask(path, body), close);

/** The form cannot be sent again until `action` is done. */
function onSubmit(root, action) {
  const form = root.querySelector("form");
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = true;
    await Promise.resolve(action()).finally(() => (form.ariaBusy = false));
  };
}

/** Runs `action` once the user has agreed. With `isFinal`, Enter alone does not agree. */
function askFirst(title, words, yes, action, isFinal = false) {
  const dialog = el("dialog", { id: "question", ariaLabel: title, onclose: () => dialog.remove() },
    el("form", {},
      el("h2", {}, title), el("p", {}, words), el("p", { className: "error", role: "alert" }),
      el("div", { className: "buttons" },
        el("button", { className: "primary" }, yes),
        el("button", { type: "button", autofocus: isFinal, onclick: () => dialog.close() }, "Cancel"))));
  document.body.append(dialog);
  onSubmit(dialog, async () => settle(dialog, await action()));
  openDialog(dialog);
}

for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();

// The second click of a double click would do the same again, or land on whatever the first has brought up.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("a, button") || event.target.closest("[aria-pressed], .replay")) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
