import { confirm, openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { notify, notifyNotLoaded } from "../shell/notice.js";
import { button, field, quoted } from "../shell/parts.js";
import { listKey } from "./views.js";

/** What a person does by hand. Each write is told in the toast, with an offer to undo it. */
export class Actions {
  #session;
  #store;
  #toast;

  constructor(session, store, toast) {
    this.#session = session;
    this.#store = store;
    this.#toast = toast;
  }

  add(fields) {
    this.#tell(`Added ${quoted(fields.title)}`, this.#store.add(fields));
  }

  tick(task, done) {
    const verb = done ? "Completed" : "Reopened";
    const rest = done && task.repeat ? " for this time" : "";
    this.#tell(`${verb} ${quoted(task.title)}${rest}`, this.#store.edit(task.id, { done }));
  }

  edit(task, fields) {
    if (Object.keys(fields).length === 0) return;
    this.#tell(`Saved ${quoted(fields.title ?? task.title)}`, this.#store.edit(task.id, fields));
  }

  remove(task) {
    this.#tell(`Deleted ${quoted(task.title)}`, this.#store.remove(task.id));
  }

  newList() {
    askName("New list", "", "Create", async (name) => {
      const { list } = await this.#store.addList(name);
      location.hash = listKey(list.id);
    });
  }

  renameList(list) {
    askName("Rename list", list.name, "Rename", async (name) => {
      const { requestId } = await this.#store.renameList(list.id, name);
      this.#tell(`Renamed to ${quoted(name)}`, requestId);
    });
  }

  async removeList(list) {
    const loss = `Its tasks will be deleted too${list.members.length > 1 ? ", for everyone" : ""}.`;
    if (!(await confirm(`Delete ${quoted(list.name)}?`, loss, "Delete"))) return;
    try {
      const { requestId } = await this.#store.removeList(list.id);
      this.#tell(`Deleted ${quoted(list.name)}`, requestId);
    } catch (error) {
      notify(error.message);
    }
  }

  share(list) {
    const open = ({ openSharing }) => openSharing(this.#session, this.#store, list.id);
    import("../sharing/share.js").then(open, notifyNotLoaded);
  }

  #tell(text, requestId) {
    this.#toast.show(text, () => this.#undo(requestId));
  }

  async #undo(requestId) {
    try {
      const [kept] = (await this.#store.undo(requestId))?.left_alone ?? [];
      this.#toast.show(kept ? `${quoted(kept)} has changed since, so it was left alone` : "Undone");
    } catch (error) {
      notify(error.message);
    }
  }
}

/** The dialog stays open, with the reason, if `save` throws. */
function askName(title, current, verb, save) {
  const name = element("input", { dir: "auto", required: "", maxlength: 200, autofocus: "" });
  name.value = current;
  const problem = element("p", { class: "problem", "aria-live": "polite" });
  const cancel = button({}, () => dialog.close(), "Cancel");
  const submit = element("button", { class: "primary" }, verb);
  const choices = element("div", { class: "actions" }, cancel, submit);
  const form = element("form", {}, field("Name", name), problem, choices);
  const dialog = openDialog(title, form);
  name.select();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      await save(name.value.trim());
      dialog.close();
    } catch (error) {
      problem.textContent = error.message;
    }
  });
}
