// Conveniences only: every page works without this file.
"use strict";

for (const value of document.querySelectorAll("[data-copy]")) {
  const button = document.createElement("button");
  button.textContent = value.dataset.copy;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(value.textContent);
    button.textContent = "Copied";
  });
  button.addEventListener("blur", () => (button.textContent = value.dataset.copy));
  value.after(document.createElement("dd"));
  value.nextSibling.append(button);
}

// A reload would take away what someone is typing, or the place of the keyboard.
if (document.querySelector("[data-running]")) {
  setInterval(() => {
    if (document.activeElement === document.body && !document.querySelector("details[open]")) {
      location.reload();
    }
  }, 3000);
}

// The fields of a search go into its address, where no secret may be.
for (const field of document.querySelectorAll("form[method=get] input")) {
  field.addEventListener("input", () =>
    field.setCustomValidity(/kgv_(code|token)_/.test(field.value) ? "This is a secret. Look a code up on the Codes page." : ""));
}

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => window.print());
}
