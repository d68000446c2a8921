// The morning digest: whether it comes, and when.

import { localTimezone } from "../api.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";

const USUAL_TIME = "08:00";

export const digest = { title: t`Morning digest`, build };

function build(section) {
  const wanted = element("input", { type: "checkbox" });
  const choice = element("label", { class: "choice" }, wanted, t`Tell me what’s due and overdue`);
  const time = element("input", { type: "time", value: USUAL_TIME, required: "" });
  const save = element("button", { disabled: "" }, t`Set time`);
  const field = element("label", { class: "field" }, t`Each day at`, time);
  const form = element("form", { class: "inline" }, field, save);
  const hint = t`Tasks with a day but no time don’t ring, so this is how you hear of them.`;
  section.body.append(choice, form, element("p", { class: "hint" }, hint));

  const timezone = localTimezone();
  const change = (at) => section.act(() => section.call("PATCH", "me", { digest_at: at, timezone }));
  const offerToSave = () => (save.disabled = time.value === time.defaultValue);
  time.addEventListener("input", offerToSave);
  wanted.addEventListener("change", () => change(wanted.checked ? time.value || USUAL_TIME : null));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    time.focus();
    change(time.value);
  });

  return (me) => {
    const isBeingEdited = time.value !== time.defaultValue;
    time.defaultValue = me.digest_at ?? time.defaultValue;
    if (!isBeingEdited) time.value = time.defaultValue;
    wanted.checked = me.digest_at !== null;
    offerToSave();
  };
}
