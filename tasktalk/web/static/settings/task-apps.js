// Passwords for task apps, which reach the lists by CalDAV.

import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { field } from "../shell/parts.js";

export const taskApps = { title: t`Task apps`, build };

function build(section) {
  const about = t`Apple Reminders, Tasks.org, Thunderbird and Home Assistant can show and change
    your lists. Each gets its own password, and is then listed as a device.`;
  const name = element("input", { required: "", maxlength: 60, autocomplete: "off" });
  const make = element("button", {}, t`Make a password`);
  const form = element("form", { class: "inline" }, field(t`Name of the app`, name), make);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    make.disabled = true;
    await section.act(async () => {
      show(await section.call("POST", "app-passwords", { name: name.value }));
      name.value = "";
    });
    make.disabled = false;
  });
  section.body.append(element("p", { class: "hint" }, about), form);
  return (me) => (section.node.hidden = !me.in_household);
}

function show({ device, user_id: userId, password }) {
  const advice = t`Add a CalDAV account in the app with these. The password is not shown again.`;
  const lines = [
    [t`Address`, `${location.origin}/dav/`],
    [t`User name`, userId],
    [t`Password`, password],
  ].map(([label, value]) => {
    const box = element("input", { readonly: "", dir: "ltr", value });
    box.addEventListener("focus", () => box.select());
    return field(label, box);
  });
  openDialog(device.name, element("div", { class: "stack" }, element("p", {}, advice), ...lines));
}
