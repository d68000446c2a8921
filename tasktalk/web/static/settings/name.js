import { element } from "../dom.js";

const MAX_NAME_CHARS = 60;

export function nameField() {
  const input = element("input", {
    type: "text",
    required: "",
    maxlength: MAX_NAME_CHARS,
    autocomplete: "given-name",
    dir: "auto",
  });
  return { input, field: element("label", { class: "field" }, "Your name", input) };
}
