"use strict";

// Keeps the screen on, as nobody touches it during a game. Safari allows that only after a click, so `#awake` asks for
// one with its first child, and says with its second that even that did not help.
let wakeLock = null;
let wantsAwake = false;
let wasClicked = false;
let locking = Promise.resolve();

function stayAwake(wanted = wantsAwake) {
  const isHeld = () => wakeLock?.released === false;
  wantsAwake = wanted;
  // At once, and not after an earlier request, as Safari wants it within the click.
  const asked = wanted && !isHeld() && !document.hidden && navigator.wakeLock?.request("screen").catch(() => null);
  locking = locking.then(async () => {
    const lock = await asked;
    if (isHeld()) lock?.release?.();
    else if (lock) wakeLock = lock;
    if (!wantsAwake) await wakeLock?.release();
    const note = document.querySelector("#awake");
    note.hidden = !wantsAwake || isHeld();
    [note.children[0].hidden, note.children[1].hidden] = [wasClicked, !wasClicked];
  });
}

document.addEventListener("click", () => {
  wasClicked = true;
  stayAwake();
});
document.addEventListener("visibilitychange", () => stayAwake()); // the browser drops the lock of a hidden tab
