import { notifyNotLoaded } from "../shell/notice.js";

/** Opens the dialogs about lists, which are loaded when they are first wanted. */
export class ListActions {
  #context;

  /** `context` is `{session, store, actions}`. */
  constructor(context) {
    this.#context = context;
  }

  /** With no list, it makes one. */
  edit(list) {
    const open = ({ openListEditor }) => openListEditor(this.#context, list);
    import("./editor.js").then(open, notifyNotLoaded);
  }

  share(list) {
    const open = ({ openSharing }) => openSharing(this.#context, list.id);
    import("./share.js").then(open, notifyNotLoaded);
  }
}
