import { element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { userMemory } from "../memory.js";
import { icon } from "../shell/icons.js";
import { notify } from "../shell/notice.js";
import { button, quoted } from "../shell/parts.js";
import { AddBox, textBox } from "./adding.js";
import { Agenda } from "./agenda.js";
import { describeDay } from "./dates.js";
import { entriesOf } from "./entries.js";
import { Groups } from "./groups.js";
import { Heading } from "./heading.js";
import { Places } from "./places.js";
import { RecentItems } from "./recent.js";
import { allowReordering } from "./reordering.js";

/** After a tick, the rows stay as they are until a pause this long. */
const FROZEN_MS = 2000;

/** The live view of tasks: Today, Upcoming, a list or a search. */
export class TaskPanel {
  node = element("section", { class: "task-panel", "aria-label": t`Tasks` });
  #query = textBox("search", t`Search tasks`, { placeholder: t`Words in a title, note or label` });
  #searching = element("div", { class: "entry" }, icon("search"), this.#query);
  #empty = element("p", { class: "empty hint", "aria-live": "polite" });
  #announcer = element("p", { class: "unseen", "aria-live": "polite" });
  #doneToggle = button({ class: "quiet more" }, () => this.#toggleDone());
  #moreDays = button({ class: "quiet more" }, () => this.#agenda.extend());
  #groups = new Groups({
    tick: (entry, done) => this.#tick(entry, done),
    edit: (task) => this.#actions.openEditor(task.id),
    lostFocus: () => this.focus(),
  });
  #userId;
  #store;
  #actions;
  #agenda;
  #heading;
  #adding;
  #recent;
  #footer;
  #onlyMine;
  #view;
  #showsDone = false;
  #frozenEntries = null;
  #thawTimer;

  constructor(session, store, actions, listActions) {
    this.#userId = session.userId;
    this.#store = store;
    this.#actions = actions;
    this.#agenda = new Agenda(session, store);
    this.#adding = new AddBox(session, store, actions);
    this.#recent = new RecentItems(session, store, actions);
    this.#footer = element("footer", {}, this.#recent.node);
    this.#onlyMine = userMemory(session, "only-mine");
    this.places = new Places(session, this.node, this.#groups);
    this.#heading = new Heading(session.userId, {
      share: (list) => listActions.share(list),
      editList: (list) => listActions.edit(list),
      reorder: () => this.#change(() => this.node.classList.toggle("reordering")),
      showOnlyMine: (isWanted) => this.#change(() => (this.#onlyMine.value = isWanted || null)),
    });
    const below = [this.#empty, this.#doneToggle, this.#moreDays, this.#announcer, this.#footer];
    this.node.append(this.#heading.node, this.#searching, this.#groups.node, ...below);
    this.#listen();
  }

  /** Whether going to another view would misplace something half typed. */
  get busy() {
    return this.#adding.isInUse;
  }

  show(view) {
    if (view.key !== this.#view?.key) {
      this.#frozenEntries = null;
      this.#showsDone = false;
      this.node.classList.remove("reordering");
    }
    this.#view = view;
    this.#render();
  }

  focus() {
    (this.#view.fresh ? this.#heading.title : this.#query).focus({ preventScroll: true });
  }

  #listen() {
    this.#query.addEventListener("input", () => this.#change());
    on(this.#agenda, "change", () => this.#render());
    on(this.#actions, "acting", () => this.#change());
    const stayFrozen = () => this.#frozenEntries && this.#freeze();
    for (const type of ["pointerdown", "scroll"]) this.node.addEventListener(type, stayFrozen);
    allowReordering(this.#groups, this.node, ({ entry: { task } }, others, place) => {
      this.#actions.move(task, others[place - 1]?.entry.task);
      const said = t`${quoted(task.title)} is now number ${place + 1} of ${others.length + 1}`;
      this.#announcer.textContent = said;
    });
  }

  /** For what the person asks for, which is shown even while the rows are frozen. */
  #change(work) {
    work?.();
    this.#frozenEntries = null;
    this.#render();
  }

  #render() {
    const [view, store, agenda] = [this.#view, this.#store, this.#agenda];
    const sharesAList = [...store.lists.values()].some((list) => list.members.length > 1);
    const onlyMine = sharesAList && Boolean(this.#onlyMine.value);
    const asked = { query: this.#query.value, showsDone: this.#showsDone, onlyMine };
    const entries =
      this.#frozenEntries ?? entriesOf(view, { store, agenda, userId: this.#userId, ...asked });
    this.#groups.render(entries, view);
    if (view.isAgenda) agenda.update();
    if (!this.#frozenEntries) {
      const openCount = entries.filter(({ task }) => !task.done && !task.isLater).length;
      const isReordering = this.node.classList.contains("reordering");
      this.#heading.render(view, { openCount, sharesAList, onlyMine, isReordering });
    }
    this.#renderAround(entries.length === 0);
    if (store.loaded) this.places.enter(this.node.offsetParent ? view : undefined);
  }

  #renderAround(isEmpty) {
    const view = this.#view;
    const isSearch = !view.fresh;
    const isBlank = isSearch && !this.#query.value.trim();
    this.node.classList.toggle("shopping", Boolean(view.isShopping));
    this.#searching.hidden = !isSearch;
    this.#adding.show(view);
    this.#recent.show(view);
    // In a shop the box is at the bottom, where a thumb reaches.
    const home = view.isShopping ? this.#footer : this.node;
    const next = view.isShopping ? null : this.#searching;
    if (this.#adding.node.parentNode !== home) home.insertBefore(this.#adding.node, next);
    this.#empty.hidden = isBlank || !this.#store.loaded || !isEmpty;
    this.#empty.textContent = view.empty;
    this.#doneToggle.hidden = isBlank || !(isSearch || view.list);
    this.#doneToggle.textContent = this.#showsDone ? t`Hide completed` : t`Show completed`;
    const { lastDay, canExtend } = this.#agenda;
    this.#moreDays.hidden = view.key !== "upcoming" || !lastDay || !canExtend;
    this.#moreDays.textContent = lastDay ? t`Show repeats after ${describeDay(lastDay)}` : "";
  }

  /** A repeat moves on when it is ticked, so only an undo takes its tick back. */
  #tick(entry, done) {
    this.#freeze();
    entry.isTicked = done;
    if (!done && entry.undoTick) entry.undoTick();
    else entry.undoTick = this.#actions.tick(entry.task, done);
    this.#render();
  }

  #freeze() {
    this.#frozenEntries ??= this.#groups.rows.map((row) => row.entry);
    clearTimeout(this.#thawTimer);
    this.#thawTimer = setTimeout(() => this.#change(), FROZEN_MS);
  }

  async #toggleDone() {
    this.#change(() => (this.#showsDone = !this.#showsDone));
    if (!this.#showsDone) return;
    const ids = this.#view.list ? [this.#view.list.id] : [...this.#store.lists.keys()];
    try {
      for (const id of ids) await this.#store.loadDone(id);
    } catch (error) {
      notify(error);
    }
  }
}
