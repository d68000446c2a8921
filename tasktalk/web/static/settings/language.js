// The language of the page's own labels, on this device.

import { element } from "../dom.js";
import { chooseLanguage, language, t } from "../labels/labels.js";
import { field, setChoices } from "../shell/parts.js";

export const pageLanguage = { title: t`Language`, build };

function build(section) {
  const choice = setChoices(element("select"), [["en", "English"], ["ur", "اردو"]], language);
  choice.addEventListener("change", () => chooseLanguage(choice.value));
  const hint = t`Replies are always in the language that you write or speak in.`;
  section.body.append(field(t`Show this page in`, choice), element("p", { class: "hint" }, hint));
  return () => {};
}
