"use strict";

// How to deal and where the camera goes, wherever a page has room for it.
for (const guide of document.querySelectorAll(".guide")) {
  const figure = (picture, title, words) =>
    el("figure", {}, el("img", { src: `static/${picture}.svg`, alt: "" }), el("figcaption", {}, el("b", {}, title), words));
  guide.append(
    figure("deal", "Deal both rows", "Half the deck each. Five piles of 1 to 5 cards, top card face up. The rest are your spit cards. Leave room in the middle."),
    figure("laptop", "Use the laptop's camera", "Stand it at the end of the table, on a box or some books. Tip the lid forward until it sees both rows. Switch off Center Stage or Studio Effects if it zooms by itself."),
    figure("above", "Or a phone or webcam above", "This sees best. Lay the phone on a board that juts out, with a weight on the other end."),
  );
}
