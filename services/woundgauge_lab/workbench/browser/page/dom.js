// Text goes in only as text nodes, never as markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function say(text) { $("message").textContent = text; }

export function press(buttons, chosen) {
  for (const button of buttons) button.ariaPressed = String(button === chosen);
}
