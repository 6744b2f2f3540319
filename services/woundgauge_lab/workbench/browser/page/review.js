// Shows everyone's finished labels of one photo, their consensus and where they differ.

import { call } from "./api.js";
import { $, make } from "./dom.js";

export async function showReview(photo) {
  async function show(surface) {
    const { surfaces, tiles } = await (await call(photo, "review", { surface })).json();
    $("surface").replaceChildren(...surfaces.map((name) => new Option(name, name, false, name === surface)));
    $("tiles").replaceChildren(...tiles.map(({ caption, picture }) =>
      make("figure", {}, make("figcaption", {}, caption), make("img", { src: picture, alt: caption }))));
  }
  $("surface").onchange = () => show($("surface").value);
  await show(null);
  $("comparison").showModal();
}
