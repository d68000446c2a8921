// Import, with a preview and an undo, and export.

import { ApiError, headersOf, send, userPath } from "../api.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { Importer } from "./importer.js";

const FORMATS = [
  ["json", t`JSON (every field)`],
  ["ical", "iCalendar"],
  ["todotxt", "todo.txt"],
  ["csv", t`CSV, for a spreadsheet`],
];
const DOWNLOAD_MS = 60_000;

export const moving = { title: t`Import and export`, build };

function build(section) {
  const options = FORMATS.map(([value, name]) => element("option", { value }, name));
  const format = element("select", {}, ...options);
  const save = section.button(t`Export`, {}, () => download(section.session, format.value));
  const field = element("label", { class: "field" }, t`Export every task as`, format);
  section.body.append(
    ...new Importer(section).nodes,
    element("div", { class: "inline" }, field, save),
  );
  return () => {};
}

async function download(session, format) {
  const path = userPath(session, `export?format=${format}`);
  const response = await send(path, { headers: headersOf(session) });
  const [, name] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
  const file = await response.blob().catch(() => {
    throw new ApiError(t`The connection dropped before the export was finished.`);
  });
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}
