"use strict";

// What a game from the start page does when it is over, or its camera has failed.
let isLeaving = false;

/** Ends the game, and goes to a screen of the start page. */
async function leave(screen) {
  isLeaving = true;
  await ask("../leave", {});
  location.replace(`../#${screen}`);
}

function drawWaysOut({ has_start_page, camera_has_failed, is_phone, is_demo, demo_is_over }) {
  $("#finish").hidden = !has_start_page;
  $("#other-camera").hidden = !(has_start_page && camera_has_failed && !is_demo);
  $("#new-code").hidden = !(is_phone && camera_has_failed);
  $("#play-now").hidden = !(has_start_page && demo_is_over);
  if (!camera_has_failed) $("#code-dialog").close();
}

$("#finish").onclick = () => state.is_demo
  ? leave("home")
  : askFirst("Finish playing?", "The camera goes off. The game so far stays in your past games.", "Finish", () => leave("finished"));

$("#other-camera").onclick = () => state.is_under_way
  ? askFirst("End this game?", "Another camera starts a new game. This one stays in your past games, unfinished.", "End the game", () => leave("camera"))
  : leave("camera");

$("#play-now").onclick = () => leave("players");

$("#new-code").onclick = async () => {
  const { link } = await press("../new-code", {});
  if (!link) return;
  $("#code-dialog img").src = `../code.svg?${crypto.randomUUID()}`;
  $("#code-dialog code").textContent = link;
  $("#code-dialog").showModal();
};
