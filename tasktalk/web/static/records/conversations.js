// The dialog that lists earlier conversations.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { button, words } from "../shell/parts.js";
import { describeDue, parseDue } from "../tasks/dates.js";
import { openPages } from "./pages.js";

export function openConversations(session, currentId, reopen) {
  function conversationRow({ id, title, updated_at: updatedAt }) {
    const choose = () => {
      dialog.close();
      reopen(id);
    };
    const when = element("time", { datetime: updatedAt }, describeDue(parseDue(updatedAt)));
    const attributes = { class: "quiet link", "aria-current": id === currentId };
    return element("li", {}, button(attributes, choose, words(title), when));
  }

  const { dialog } = openPages(session, {
    title: t`Earlier conversations`,
    empty: t`Nothing yet.`,
    route: () => "conversations?",
    rowsOf: (page) => page.conversations.map(conversationRow),
  });
}
