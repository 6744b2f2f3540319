// Between the form's controls and the API's fields.

export const labelOf = (control) => control.closest("label").firstChild.textContent.trim();

const answered = (controls) => [...controls].filter((c) => c.value.trim() && !c.closest("[hidden]"));

// An empty control is left out, which the API reads as unknown.
export function fieldsOf(controls) {
  const fields = {};
  for (const control of answered(controls)) {
    const path = control.name.split(".");
    const name = path.pop();
    path.reduce((parent, key) => (parent[key] ??= {}), fields)[name] = valueOf(control);
  }
  return fields;
}

export const answersOf = (controls) =>
  answered(controls).map((c) => `${labelOf(c)}: ${c.selectedOptions?.[0].text ?? c.value}`);

// Numbers travel as text, so that the server refuses by name what is not one.
function valueOf(control) {
  const text = control.value.trim();
  if (control.inputMode === "numeric" && /^\d{1,3}([,. ]\d{3})+$/.test(text)) {
    return text.replace(/\D/g, "");
  }
  if (control.inputMode === "decimal" && /^(\d+,\d\d?|0,\d+)$/.test(text)) {
    return text.replace(",", ".");
  }
  return control.options && ["true", "false"].includes(text) ? text === "true" : text;
}

export function reveal(control) {
  control.closest("details")?.setAttribute("open", "");
  control.focus({ preventScroll: true });
  control.scrollIntoView({ block: "center" });
}
