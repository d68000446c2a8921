import { traffic } from "../api.js";
import { ChatPane } from "../chat/pane.js";
import { confirm, openDialogs } from "../dialog.js";
import { element, Emitter, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { ListActions } from "../lists/actions.js";
import { showOffers } from "../lists/offers.js";
import { News } from "../news/news.js";
import { keepStorage } from "../phone/storage.js";
import { offerTrust } from "../phone/trust.js";
import { Queue } from "../store/queue.js";
import { Store } from "../store/store.js";
import { Actions } from "../tasks/actions.js";
import { showHeld } from "../tasks/held.js";
import { TaskPanel } from "../tasks/panel.js";
import { listKey, viewFor } from "../tasks/views.js";
import { connectionLine } from "./connection.js";
import { viewOfReply } from "./follow.js";
import { Sidebar, Tabs } from "./navigation.js";
import { notify, notifyNotLoaded } from "./notice.js";
import { countChanges } from "./parts.js";
import { watchForShifts } from "./taps.js";
import { Toast } from "./toast.js";

const PANES = ["chat", "browse"];
const MINUTE_MS = 60_000;

/** Everything that a signed-in person sees. Emits `sign-out` and `unauthorised`. */
export class Workspace extends Emitter {
  #node = element("div", { class: "workspace" });
  #toast;
  #session;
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
  /** From a notification. It may not have reached the store yet. */
  #wantedTaskId;
  #actions;

  constructor(session) {
    super();
    const chatColumn = element("section", { class: "chat-column", "aria-label": t`Chat` });
    const banners = element("aside", { class: "banners", "aria-label": t`Notices` });
    const main = element("main", {}, chatColumn);
    const store = (this.#store = new Store(session));
    this.#session = session;
    this.#toast = new Toast(main);
    const context = { session, store, actions: new Actions(session, store, this.#toast) };
    this.#actions = context.actions;
    const lists = new ListActions(context);
    const open = (path, name) => () =>
      import(path).then((module) => module[name](context), notifyNotLoaded);
    this.#panel = new TaskPanel(session, store, context.actions, lists);
    this.#sidebar = new Sidebar({
      newList: () => lists.edit(),
      history: open("../records/history.js", "openHistory"),
      deleted: open("../records/deleted.js", "openDeleted"),
      settings: open("../settings/settings.js", "openSettings"),
      signOut: () => this.#signOut(),
    });
    main.prepend(this.#panel.node);
    this.#node.append(this.#sidebar.node, banners, main, connectionLine(store), this.#tabs.node);
    document.body.append(this.#node);

    this.#chat = new ChatPane(chatColumn, session, this.#closing.signal);
    showHeld(banners, context);
    showOffers(banners, context);
    new News(banners, context, this.#chat);
    offerTrust(banners);
    keepStorage(banners, store);
    watchForShifts(this.#panel.node);
    this.#listen();
    store.start();
    const { shoppingKey } = this.#panel.places;
    if (shoppingKey && !location.hash) history.replaceState(null, "", `#${shoppingKey}`);
    this.#readAddress();
    this.#chat.focus();
  }

  get userId() {
    return this.#session.userId;
  }

  /** Goes where the address says, and takes the focus there. */
  route() {
    const before = this.#node.dataset.pane;
    this.#unfollowed = null;
    this.#readAddress();
    const { pane } = this.#node.dataset;
    if (pane !== "tasks" && pane !== before) this.#toast.hide();
    if (pane === "tasks") this.#panel.focus();
    if (pane === "chat") this.#chat.focus();
  }

  close() {
    this.#closing.abort();
    clearInterval(this.#clock);
    this.#chat.close();
    this.#store.close();
    this.#node.remove();
    for (const dialog of openDialogs()) dialog.close();
  }

  #listen() {
    for (const source of [this.#store, this.#chat]) {
      on(source, "unauthorised", () => this.emit("unauthorised"));
    }
    on(this.#store, "problem", notify);
    on(this.#chat, "notice", notify);
    on(this.#store, "change", () => this.#render());
    on(this.#chat, "reply", (reply) => {
      this.#toast.withdrawOffer();
      this.#unfollowed = this.#panel.busy ? null : reply;
      this.#render();
    });
    // What is overdue, and what "today" is, change with the clock.
    this.#clock = setInterval(() => this.#render(), MINUTE_MS);
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.#render(), { signal });
    const withdrawOffer = () => this.#toast.withdrawOffer();
    traffic.addEventListener("writing", withdrawOffer, { signal });
    on(this.#store, "elsewhere", withdrawOffer);
    addEventListener("keydown", (event) => isUndo(event) && this.#toast.undo(), { signal });
  }

  #readAddress() {
    const key = location.hash.slice(1) || "chat";
    this.#wantedTaskId = Number(/^task-(\d+)$/.exec(key)?.[1]);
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

  #openWantedTask() {
    const task = this.#wantedTaskId && this.#store.task(this.#wantedTaskId);
    if (!task) return;
    this.#wantedTaskId = null;
    this.#viewKey = listKey(task.list_id);
    history.replaceState(null, "", `#${this.#viewKey}`);
    this.#actions.openEditor(task.id);
  }

  #render() {
    if (this.#closing.signal.aborted) return;
    this.#openWantedTask();
    this.#follow();
    const { lists } = this.#store;
    const { pane } = this.#node.dataset;
    const view = viewFor(this.#viewKey, lists) ?? viewFor("today", lists);
    this.#lastListId = view.list?.id ?? this.#lastListId;
    const tabList = lists.get(this.#lastListId) ?? this.#store.defaultList;
    this.#panel.show(view);
    this.#sidebar.render(this.#store, view.key);
    this.#tabs.render(tabList, pane === "tasks" ? view.key : pane);
    document.title = pane === "tasks" ? `${view.title} – TaskTalk` : "TaskTalk";
  }

  async #signOut() {
    const waiting = Queue.count(this.#session);
    const lines = [
      waiting > 0 && t`${countChanges(waiting)} not yet sent would be lost.`,
      t`You will need a new sign-in link to come back on this device.`,
    ];
    const detail = lines.filter(Boolean).join(" ");
    if (await confirm(t`Sign out now?`, detail, t`Sign out`)) this.emit("sign-out");
  }
}

function isUndo({ key, code, ctrlKey, metaKey, shiftKey, target }) {
  const isTyping = target.closest("textarea, input:not([type=checkbox]), dialog:not(:has(.toast))");
  const isZ = /^[ -~]$/.test(key) ? key === "z" : code === "KeyZ"; // as on an Urdu keyboard
  return isZ && (ctrlKey || metaKey) && !shiftKey && !isTyping;
}
