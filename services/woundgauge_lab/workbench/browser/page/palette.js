// The chosen class, and which pixels it may cover.

import { session } from "./api.js";
import { $, make, press } from "./dom.js";

const KEYS = "123456789acijklqst"; // those that no tool has
const TITLES = { wound: "Wound bed", none: "No label" };

export function showPalette() {
  const ordinary = session.classes.filter(({ name }) => name !== "unsure");
  const classes = [
    ...ordinary.map((each, i) => ({ ...each, key: KEYS[i] })),
    { ...session.classes.find(({ name }) => name === "unsure"), key: "u" },
    { name: "none", value: 0, colour: "transparent", place: "anywhere", key: "0" },
  ];
  const bed = new Set(classes.filter(({ place }) => place === "bed").map(({ value }) => value));
  const palette = {
    unstated: classes.find(({ name }) => name === "wound")?.value,
    get covers() {
      const { name, place } = this.chosen;
      if (!$("keep").checked || name === "wound" || place === "anywhere") return undefined;
      return Array.from({ length: 256 }, (_, value) => bed.has(value) === (place === "bed"));
    },
  };
  for (const each of classes) {
    const swatch = make("span", { className: "swatch" });
    swatch.style.background = each.colour;
    const title = TITLES[each.name] ?? each.name[0].toUpperCase() + each.name.slice(1).replaceAll("_", " ");
    const button = make("button", {}, swatch, title, make("kbd", {}, each.key.toUpperCase()));
    button.dataset.key = each.key;
    button.onclick = () => {
      palette.chosen = each;
      press($("classes").children, button);
    };
    $("classes").append(button);
  }
  $("classes").firstChild.click();
  return palette;
}
