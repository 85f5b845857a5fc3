"use strict";

let upload = null;

/** Resolves to the referee's answer, like `ask`. Only XMLHttpRequest tells how much has been sent. */
async function sendVideo(file) {
  const fits = await ask("video-fits", { name: file.name, size_bytes: file.size });
  if (fits.error) return fits;
  const query = new URLSearchParams({ name: file.name, changed: Math.floor(file.lastModified / 1000) });
  for (const tick of document.querySelectorAll("#video-rules :checked")) query.append("rule", tick.value);
  const sending = new XMLHttpRequest();
  upload = { name: file.name, done: 0, sending };
  sending.upload.onprogress = ({ loaded, total }) => (upload.done = loaded / total);
  sending.responseType = "json";
  const answer = await new Promise((done) => {
    sending.onabort = () => done({});
    sending.onload = sending.onerror = () => done(sending.response ?? { error: `${file.name} could not be read.` });
    sending.open("PUT", `video?${query}`);
    sending.send(file);
  });
  upload = null;
  return answer;
}

function showVideo(video) {
  const shown = upload ?? (video?.error ? null : video);
  $("#drop").hidden = $("#video-rules").hidden = Boolean(shown);
  $("#reviewing").hidden = !shown;
  if (!shown) return;
  const { name, done, ids = [], words } = shown;
  const text = ids.length ? `${name} is refereed. ${words}` : `${upload ? "Reading" : "Refereeing"} ${name}…`;
  if ($("#reviewing p").textContent !== text) $("#reviewing p").textContent = text;
  $("#reviewing progress").hidden = ids.length > 0;
  if (done === null) $("#reviewing progress").removeAttribute("value");
  else $("#reviewing progress").value = done;
  const label = ids.length ? "Another video" : "Stop";
  if ($("#stop-video").textContent === label) return;
  $("#stop-video").textContent = label;
  $("#stop-video").classList.toggle("large", ids.length > 0);
  $("#reports").replaceChildren(...ids.map((id, n) =>
    el("a", { className: `button ${n ? "large" : "primary"}`, href: `history-report?id=${encodeURIComponent(id)}`, target: "_blank" },
      ids.length > 1 ? `Report of game ${n + 1}` : "Open the report")));
}

/** A file may be dropped anywhere on the page. Left to itself, the browser would leave the page to play it. */
function takeVideos(onFile) {
  $("#choose-video").onclick = () => $("#file").click();
  $("#file").onchange = () => {
    if ($("#file").files[0]) onFile($("#file").files[0]);
    $("#file").value = "";
  };
  $("#stop-video").onclick = () => (upload ? upload.sending.abort() : ask("forget-video", {}));
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0] && !upload) onFile(event.dataTransfer.files[0]);
  };
}
