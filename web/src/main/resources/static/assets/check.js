// Conveniences for "Check a request", which also works without this file.
"use strict";

{
  const form = document.getElementById("request");
  const file = form.elements.file;
  const text = form.elements.text;
  const chosen = document.getElementById("chosen");

  // While there is a file, the pasted text stays in its field and is not sent.
  const update = () => {
    const count = file.files.length;
    const large = count > 0 && file.files[0].size > 1000000;
    file.setCustomValidity(
      count > 1 ? "Drop one file at a time." : large ? "This file is too large to be a request." : "");
    chosen.hidden = count === 0;
    text.name = count === 0 ? "text" : "";
  };
  const clear = () => {
    file.value = "";
    update();
  };
  file.addEventListener("change", update);
  text.addEventListener("input", clear);
  chosen.querySelector("button").addEventListener("click", () => {
    clear();
    text.focus();
  });
  // The Back button brings the file back.
  window.addEventListener("pageshow", update);

  // The whole form takes a dropped file, and checks it at once.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  form.addEventListener("dragleave", () => form.classList.remove("over"));
  form.addEventListener("dragover", (event) => {
    if (hasFiles(event)) {
      event.preventDefault();
      form.classList.add("over");
    }
  });
  form.addEventListener("drop", (event) => {
    if (hasFiles(event)) {
      event.preventDefault();
      form.classList.remove("over");
      file.files = event.dataTransfer.files;
      update();
      form.requestSubmit();
    }
  });
}
