import { ChatPane } from "../chat/pane.js";
import { confirm } from "../dialog.js";
import { element, Emitter, on } from "../dom.js";
import { News } from "../news/news.js";
import { offerTrust } from "../phone/trust.js";
import { showOffers } from "../sharing/offers.js";
import { Store } from "../store/store.js";
import { Actions } from "../tasks/actions.js";
import { TaskPanel } from "../tasks/panel.js";
import { viewFor } from "../tasks/views.js";
import { connectionLine } from "./connection.js";
import { viewOfReply } from "./follow.js";
import { Sidebar, Tabs } from "./navigation.js";
import { notify, notifyNotLoaded } from "./notice.js";
import { counted } from "./parts.js";
import { Toast } from "./toast.js";

const PANES = ["chat", "browse"];
const MINUTE_MS = 60_000;

/** Everything that a signed-in person sees. Emits `sign-out` and `unauthorised`. */
export class Workspace extends Emitter {
  #node = element("div", { class: "workspace" });
  #toast = new Toast();
  #tabs = new Tabs();
  #store;
  #chat;
  #panel;
  #sidebar;
  #clock;
  #closing = new AbortController();
  #viewKey = "today";
  #lastListId;
  /** A reply whose list may not have reached the store yet. */
  #unfollowed = null;

  constructor(session) {
    super();
    const store = (this.#store = new Store(session));
    const actions = new Actions(session, store, this.#toast);
    this.#panel = new TaskPanel(session, store, actions);
    this.#sidebar = new Sidebar({
      newList: () => actions.newList(),
      settings: () => {
        const open = ({ openSettings }) => openSettings(session, store);
        import("../settings/settings.js").then(open, notifyNotLoaded);
      },
      signOut: () => this.#signOut(),
    });
    const chatColumn = element("section", { class: "chat-column", "aria-label": "Chat" });
    const banners = element("aside", { class: "banners", "aria-label": "Notices" });
    const main = element("main", {}, this.#panel.node, chatColumn, this.#toast.node);
    this.#node.append(this.#sidebar.node, banners, main, this.#tabs.node);
    document.body.append(this.#node);

    this.#chat = new ChatPane(chatColumn, session);
    banners.append(connectionLine(store));
    showOffers(banners.appendChild(element("div")), session, store);
    new News(banners, { session, store, actions, chat: this.#chat, toast: this.#toast });
    offerTrust(banners);
    this.#listen();
    store.start();
    this.#readAddress();
    this.#chat.focus();
  }

  /** Goes where the address says, and takes the focus there. */
  route() {
    this.#unfollowed = null;
    this.#readAddress();
    const { pane } = this.#node.dataset;
    if (pane === "tasks") this.#panel.focus();
    if (pane === "chat") this.#chat.focus();
  }

  close() {
    this.#closing.abort();
    clearInterval(this.#clock);
    this.#chat.close();
    this.#store.close();
    this.#node.remove();
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }

  #listen() {
    for (const source of [this.#store, this.#chat]) {
      on(source, "unauthorised", () => this.emit("unauthorised"));
    }
    on(this.#store, "problem", notify);
    on(this.#chat, "notice", notify);
    on(this.#store, "change", () => this.#render());
    on(this.#chat, "reply", (reply) => {
      this.#unfollowed = this.#panel.busy ? null : reply;
      this.#render();
    });
    // What is overdue, and what "today" is, change with the clock.
    this.#clock = setInterval(() => this.#render(), MINUTE_MS);
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#render(), { signal });
    addEventListener("keydown", (event) => isUndo(event) && this.#toast.undo(), { signal });
  }

  #readAddress() {
    const key = location.hash.slice(1) || "chat";
    this.#node.dataset.pane = PANES.includes(key) ? key : "tasks";
    if (!PANES.includes(key)) this.#viewKey = key;
    this.#render();
  }

  #follow() {
    const key = this.#unfollowed && viewOfReply(this.#unfollowed, this.#store.lists);
    if (!key || !viewFor(key, this.#store.lists)) return;
    this.#unfollowed = null;
    this.#viewKey = key;
    if (this.#node.dataset.pane === "tasks") history.replaceState(null, "", `#${key}`);
  }

  #render() {
    if (this.#closing.signal.aborted) return;
    this.#follow();
    const { lists } = this.#store;
    const { pane } = this.#node.dataset;
    const view = viewFor(this.#viewKey, lists) ?? viewFor("today", lists);
    this.#lastListId = view.list?.id ?? this.#lastListId;
    const tabList = lists.get(this.#lastListId) ?? [...lists.values()].find((l) => l.is_default);
    this.#panel.show(view);
    this.#sidebar.render(this.#store, view.key);
    this.#tabs.render(tabList, pane === "tasks" ? view.key : pane);
    document.title = pane === "tasks" ? `${view.title} – TaskTalk` : "TaskTalk";
  }

  async #signOut() {
    const { waiting } = this.#store;
    const loss = `${counted(waiting, "change")} not yet sent would be lost.`;
    if (waiting && !(await confirm("Sign out now?", loss, "Sign out"))) return;
    this.emit("sign-out");
  }
}

function isUndo({ key, ctrlKey, metaKey, shiftKey, target }) {
  const isTyping = target.closest("textarea, input:not([type=checkbox]), dialog");
  return key === "z" && (ctrlKey || metaKey) && !shiftKey && !isTyping;
}
