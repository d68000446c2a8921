import { element } from "../dom.js";
import { t } from "../labels/labels.js";

const MAX_NAME_CHARS = 60;

export function nameField() {
  const input = element("input", {
    type: "text",
    required: "",
    maxlength: MAX_NAME_CHARS,
    autocomplete: "given-name",
    dir: "auto",
  });
  return { input, field: element("label", { class: "field" }, t`Your name`, input) };
}
