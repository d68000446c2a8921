// The person's name and preferences.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { nameField } from "./name.js";

export const profile = { title: t`You`, build };

function build(section) {
  const { field, input } = nameField();
  const save = element("button", { disabled: "" }, t`Save`);
  const form = element("form", { class: "inline" }, field, save);
  const asks = element("input", { type: "checkbox" });
  const zone = element("p", { class: "hint" });
  const choice = element("label", { class: "choice" }, asks, t`Ask before deleting by conversation`);
  section.body.append(form, choice, zone);

  const change = (fields) => section.act(() => section.call("PATCH", "me", fields));
  const offerToSave = () => (save.disabled = input.value === input.defaultValue);
  input.addEventListener("input", offerToSave);
  asks.addEventListener("change", () => change({ confirm_deletes: asks.checked }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    input.value = input.value.trim().replace(/\s+/g, " ");
    input.focus();
    change({ name: input.value });
  });

  return (me) => {
    const isBeingEdited = input.value !== input.defaultValue;
    input.defaultValue = me.name;
    if (!isBeingEdited) input.value = me.name;
    offerToSave();
    asks.checked = me.confirm_deletes;
    zone.textContent = t`Your time zone is ${me.timezone}. It follows the device that you last used.`;
  };
}
