// Deleting one's own account. The page signs out when the server refuses its feed.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";

export const account = { title: "Account", build };

function build(section) {
  const hint = element("p", { class: "hint" });
  const remove = section.button("Delete my account", { class: "danger" }, async () => {
    const detail =
      "Your lists, tasks, conversations and settings are deleted, and this can’t be undone. " +
      "Lists that you share stay with their other members.";
    if (await confirm("Delete your account?", detail, "Delete for good")) {
      await section.call("DELETE", "me");
    }
  });
  section.body.append(hint, remove);

  return (me) => {
    const comingBack = me.is_owner ? " To start afresh, run “tasktalk link” on the server." : "";
    hint.textContent = `Export your tasks first if you want to keep them.${comingBack}`;
  };
}
