// A file or a pasted list: first a preview, then the import, and then its undo.

import { ApiError, headersOf, localTimezone, newRequestId, unanswered, userPath } from "../api.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { userMemory } from "../memory.js";
import { countTasks, field } from "../shell/parts.js";
import { changesAnything, describeReport } from "./import-report.js";
import { fromNow } from "./moments.js";

const MAX_BYTES = 100e6;
const UNDOABLE_MS = 30 * 24 * 3600_000;
const HINT = t`From Todoist, TickTick, Trello, Google Tasks or Keep, a spreadsheet and others.`;
const UNSURE = t`No answer came, so it may or may not have been imported. Press Import again to
  find out. Nothing is added twice.`;
const DATE_QUESTION = t`These dates could have the day or the month first. Which is it?`;
const DATE_ORDERS = { dmy: t`03/04 is 3 April`, mdy: t`03/04 is March 4` };

export class Importer {
  #section;
  #file = element("input", { type: "file" });
  #pasted = element("textarea", { rows: "3", dir: "auto" });
  #progress = element("progress", { "aria-label": t`Importing`, hidden: "" });
  #outcome = element("div", { class: "stack outcome", role: "status" });
  /** `{file, text}` of what is being previewed. Only a pasted list has `text`. */
  #source = null;
  #draft;
  /** `{requestId, count, at}` of the last import, while it can be undone. */
  #last;

  constructor(section) {
    this.#section = section;
    this.#draft = userMemory(section.session, "pasted");
    this.#last = userMemory(section.session, "last-import");
    this.#pasted.value = this.#draft.value ?? "";
    this.#pasted.addEventListener("input", () => this.#pastedChanged());
    this.#file.addEventListener("click", () => (this.#file.value = "")); // to choose one again
    this.#file.addEventListener("change", () => {
      const [file] = this.#file.files;
      if (file) section.act(() => this.#preview({ file }));
    });
    const preview = section.button(t`Preview`, {}, () => this.#previewPasted());
    this.nodes = [
      field(t`Import a file`, this.#file),
      element("p", { class: "hint" }, HINT),
      element("div", { class: "inline" }, field(t`Or paste a list`, this.#pasted), preview),
      this.#progress,
      this.#outcome,
    ];
    const { count, at } = this.#last.value ?? {};
    if (Date.now() - Date.parse(at) < UNDOABLE_MS) {
      const earlier = element("p", {}, t`You imported ${countTasks(count)} ${fromNow(at)}.`);
      this.#outcome.append(earlier, this.#undoButton());
    }
  }

  /** A preview of other lines than those in the box could not be trusted. */
  #pastedChanged() {
    this.#draft.value = this.#pasted.value;
    if (!this.#source?.text) return;
    this.#source = null;
    this.#outcome.replaceChildren(element("p", {}, t`The list has changed. Preview it again.`));
  }

  #previewPasted() {
    const text = this.#pasted.value;
    if (!text.trim()) throw new ApiError(t`Choose a file or paste a list first.`);
    this.#file.value = "";
    return this.#preview({ file: new File([text], ""), text });
  }

  async #preview(source, choices = {}) {
    this.#source = source;
    this.#show();
    if (source.file.size > MAX_BYTES) throw new ApiError(t`A file to import may be at most 100 MB.`);
    const answer = await this.#upload(source.file, { ...choices, dry_run: true });
    if (source !== this.#source) return; // another was chosen meanwhile
    if (answer.needs) return this.#askDateOrder(source);
    const asked = { ...choices, request_id: newRequestId() };
    const start = () => this.#import(source, asked);
    const go = this.#section.button(t`Import`, { class: "primary" }, start);
    this.#show(...describeReport(answer), ...(changesAnything(answer) ? [go] : []));
  }

  #askDateOrder(source) {
    const buttons = Object.entries(DATE_ORDERS).map(([date_order, text]) =>
      this.#section.button(text, {}, () => this.#preview(source, { date_order })),
    );
    const answers = element("div", { class: "inline answers" }, ...buttons);
    this.#show(element("p", {}, DATE_QUESTION), answers);
  }

  async #import({ file, text }, asked) {
    const report = await this.#upload(file, asked);
    this.#source = null;
    this.#file.value = "";
    if (text === this.#pasted.value) this.#draft.value = this.#pasted.value = "";
    if (!changesAnything(report)) return this.#show(...describeReport(report));
    const [requestId, { count }] = [asked.request_id, report.added];
    this.#last.value = { requestId, count, at: new Date().toISOString() };
    this.#show(...describeReport(report), this.#undoButton());
    this.#section.actions.tellOf(t`Imported ${countTasks(count)}`, requestId);
  }

  #undoButton() {
    const { requestId } = this.#last.value;
    return this.#section.button(t`Undo the import`, {}, async () => {
      const outcome = await this.#section.actions.undoNow(requestId);
      this.#last.value = null;
      this.#show(element("p", {}, outcome));
    });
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
    for (const header of Object.entries(headersOf(session))) request.setRequestHeader(...header);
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
    if (response?.detail) throw new ApiError(response.detail, status);
    throw asked.dry_run ? unanswered() : new ApiError(UNSURE);
  }
}
