// Deleting one's own account. The page signs out when the server refuses its feed.

import { confirm } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";

export const account = { title: t`Account`, build };

function build(section) {
  const hint = element("p", { class: "hint" });
  const remove = section.button(t`Delete my account`, { class: "danger" }, async () => {
    const detail =
      t`Your lists, tasks, conversations and settings are deleted, and this can’t be undone.
        Lists that you share stay with their other members.`;
    if (await confirm(t`Delete your account?`, detail, t`Delete for good`)) {
      await section.call("DELETE", "me");
    }
  });
  section.body.append(hint, remove);

  return (me) => {
    const comingBack = me.is_owner ? t`To start afresh, run “tasktalk link” on the server.` : "";
    hint.replaceChildren(t`Export your tasks first if you want to keep them.`, " ", comingBack);
  };
}
