"use strict";

const isPhoto = (file) => file.type.startsWith("image/") || /\.hei[cf]$/i.test(file.name);

/** Has the referee cut a deck out of them, or with `card`, that one card. Resolves to its answer. */
async function sendPhotos(files, card = null) {
  const query = new URLSearchParams(files.flatMap(({ name, size }) => [["name", name], ["size", size]]));
  if (card) query.set("card", card);
  try {
    return await (await request(`deck-photos?${query}`, { method: "PUT", body: new Blob(files) })).json();
  } catch {
    return { error: "The photos could not be sent. Choose them again, or fewer of them." };
  }
}

/** Files may be dropped anywhere on the page. Left to itself, the browser would leave the page to show one. */
function takeDrops(onFiles) {
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  };
}
