// What someone sees who opens an invitation.

import { ApiError, callPublic } from "../api.js";
import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { nameField } from "../settings/name.js";
import { showProblem } from "../shell/notice.js";
import { redeem, storedSession, unfinishedAttempt } from "./session.js";

const WELCOME = t`You get lists of your own, and see other people’s only when they share them.`;
const REPLACES = t`Someone is signed in on this browser. Joining here signs them out.`;
const NOT_JOINED = t`You haven’t joined. Open the invitation again when you want to.`;
const UNSURE = t`No answer came, so you may have joined. Reload this page to finish.`;

/** Asks for a name until the server takes one, and resolves to the new session. */
export async function askToJoin(code) {
  const { invited_by: host } = await callPublic("invitation", { code });
  const { field, input } = nameField();
  const problem = element("p", { class: "problem", role: "alert" });
  const join = element("button", { class: "primary" }, t`Join`);
  const form = element(
    "form",
    { class: "stack" },
    element("p", {}, host ? t`${host} invited you.` : "", " ", WELCOME),
    storedSession() ? element("p", { class: "caution" }, REPLACES) : "",
    field,
    problem,
    element("div", { class: "actions" }, join),
  );
  const dialog = openDialog(t`Join the household`, form);
  input.focus();

  return new Promise((resolve, reject) => {
    let attempt = Promise.resolve();

    async function submit() {
      join.disabled = true;
      try {
        resolve(await redeem("join", { code, name: input.value }));
        dialog.close();
      } catch (error) {
        showProblem(problem, error);
        join.disabled = false;
        input.focus();
      }
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt = submit();
    });
    // A request on its way may use up the invitation, so its answer is waited for.
    const giveUp = () => reject(new ApiError(unfinishedAttempt() ? UNSURE : NOT_JOINED));
    dialog.addEventListener("close", () => attempt.then(giveUp));
  });
}
