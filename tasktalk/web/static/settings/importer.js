// A file or a pasted list: first a preview, then the import, and then its undo.

import { ApiError, localTimezone, newRequestId, userPath } from "../api.js";
import { element } from "../dom.js";

const MAX_BYTES = 100e6;
const HINT = "From Todoist, Google Tasks, Taskwarrior, todo.txt, iCalendar or a spreadsheet.";
const UNREACHABLE = "The file didn’t get through. Check your connection, and choose it again.";
const DATE_QUESTION = "These dates could have the day or the month first. Which is it?";
const DATE_ORDERS = { dmy: "03/04 is 3 April", mdy: "03/04 is March 4" };

export class Importer {
  #section;
  #file = element("input", { type: "file" });
  #pasted = element("textarea", { rows: "3", dir: "auto" });
  #progress = element("progress", { "aria-label": "Importing", hidden: "" });
  #outcome = element("div", { class: "stack outcome", role: "status" });
  #latest = null;

  constructor(section) {
    this.#section = section;
    const preview = section.button("Preview", {}, () => {
      const text = this.#pasted.value;
      if (!text.trim()) throw new ApiError("Choose a file or paste a list first.");
      this.#file.value = "";
      return this.#preview(new File([text], ""));
    });
    this.#file.addEventListener("click", () => (this.#file.value = "")); // to choose one again
    this.#file.addEventListener("change", () => {
      const [file] = this.#file.files;
      if (file) section.act(() => this.#preview(file));
    });
    const paste = element("label", { class: "field" }, "Or paste a list", this.#pasted);
    this.nodes = [
      element("label", { class: "field" }, "Import a file", this.#file),
      element("p", { class: "hint" }, HINT),
      element("div", { class: "inline" }, paste, preview),
      this.#progress,
      this.#outcome,
    ];
  }

  async #preview(file, choices = {}) {
    this.#latest = file;
    this.#show();
    if (file.size > MAX_BYTES) throw new ApiError("A file to import may be at most 100 MB.");
    const answer = await this.#upload(file, { ...choices, dry_run: true });
    if (file !== this.#latest) return; // another was chosen meanwhile
    if (answer.needs) return this.#askDateOrder(file);
    const asked = { ...choices, request_id: newRequestId() };
    const go = this.#section.button("Import", {}, () => this.#import(file, asked));
    this.#show(...described(answer), ...(changesAnything(answer) ? [go] : []));
  }

  #askDateOrder(file) {
    const buttons = Object.entries(DATE_ORDERS).map(([date_order, text]) =>
      this.#section.button(text, {}, () => this.#preview(file, { date_order })),
    );
    const answers = element("div", { class: "inline answers" }, ...buttons);
    this.#show(element("p", {}, DATE_QUESTION), answers);
  }

  async #import(file, asked) {
    const report = await this.#upload(file, asked);
    this.#file.value = this.#pasted.value = "";
    const undo = this.#section.button("Undo", {}, () => this.#undo(asked.request_id));
    this.#show(...described(report), ...(changesAnything(report) ? [undo] : []));
  }

  async #undo(of) {
    const { left_alone } = await this.#section.call("POST", "undo", { of });
    const but = left_alone.length ? ", except for what has been changed since" : "";
    this.#show(element("p", {}, `The import was undone${but}.`));
  }

  #show(...nodes) {
    this.#outcome.replaceChildren(...nodes);
    this.#outcome.scrollIntoView({ block: "nearest" });
  }

  /** Not `fetch`, which can't tell how much it has sent. */
  async #upload(file, asked) {
    const { session } = this.#section;
    const query = new URLSearchParams({ ...asked, filename: file.name });
    if (localTimezone()) query.set("timezone", localTimezone());
    const request = new XMLHttpRequest();
    request.open("POST", userPath(session, `import?${query}`));
    request.setRequestHeader("Authorization", `Bearer ${session.token}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => (this.#progress.value = loaded / (total || 1));
    request.upload.onload = () => this.#progress.removeAttribute("value"); // the server is at work
    Object.assign(this.#progress, { value: 0, hidden: false });
    await new Promise((resolve) => {
      request.onloadend = resolve;
      request.send(file);
    });
    this.#progress.hidden = true;
    const { status, response } = request;
    if (response && (status === 200 || response.needs)) return response;
    throw new ApiError(response?.detail ?? UNREACHABLE, status);
  }
}

function changesAnything({ added, new_lists }) {
  return added.count + new_lists.count > 0;
}

function described({ format, dry_run, added, new_lists, existing_lists, skipped, left_out }) {
  const tasks = `${added.count.toLocaleString("en")} ${added.count === 1 ? "task" : "tasks"}`;
  const summary = dry_run ? `Read as ${format}: ${tasks} to add.` : `Added ${tasks}.`;
  const homes = existing_lists.map(({ name, shared_with: people }) =>
    people.length ? `${name}, shared with ${people.join(", ")}` : name,
  );
  return [
    element("p", {}, summary),
    ...part("Tasks", added, dry_run),
    ...part("Your lists that gain tasks", { count: homes.length, first: homes }, true),
    ...part("New lists", new_lists, false),
    ...part("Skipped, as you have them already", skipped, false),
    ...part("Left out or changed", left_out, true),
  ];
}

function part(heading, { count, first }, open) {
  if (!count) return [];
  const more = count > first.length ? [`and ${(count - first.length).toLocaleString("en")} more`] : [];
  const lines = [...first, ...more].map((text) => element("li", {}, element("bdi", {}, text)));
  const summary = element("summary", {}, `${heading} (${count.toLocaleString("en")})`);
  return [element("details", open ? { open: "" } : {}, summary, element("ul", {}, ...lines))];
}
