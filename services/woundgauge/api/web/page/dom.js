// Strings among the children become text, never markup. Anything falsy is left out.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const list = (items) =>
  items.length > 0 && html("ul", {}, items.map((item) => html("li", {}, item)));

export const facts = (rows) =>
  html("dl", {}, rows.filter(Boolean).flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
