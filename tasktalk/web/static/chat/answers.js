// The answers that a question can be given with one press.

import { languageOf } from "./languages.js";

/**
 * Each is `{label, words}`; pressing it says the words. `listed` is the text of the reply's
 * numbered lines, which tell alike tasks apart. A spoken reply has none.
 */
export function answersTo(reply, listed) {
  if (reply.awaiting === "confirmation") {
    const { yes, no } = languageOf(reply);
    return [yes, no].map((words) => ({ label: words, words }));
  }
  if (reply.awaiting !== "choice") return [];
  const tasks = reply.results.findLast((result) => result.asks)?.tasks ?? [];
  return tasks.map((task, index) => ({
    label: `${index + 1}. ${listed.at(index - tasks.length) ?? `${task.title} · ${task.list}`}`,
    words: String(index + 1),
  }));
}
