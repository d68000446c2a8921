// What someone sees who opens an invitation.

import { ApiError, postJson } from "../api.js";
import { openDialog } from "../dialog.js";
import { element } from "../dom.js";
import { nameField } from "./name.js";

const WELCOME = "You get lists of your own, and see other people’s only when they share them.";
const REPLACES = "Someone is signed in on this browser. Joining here signs them out.";
const NOT_JOINED = "You haven’t joined. Open the invitation again when you want to.";

/** Asks for a name until the server takes one, and resolves to its answer. */
export async function askToJoin(code, isSignedIn) {
  const { invited_by: host } = await (await postJson("/api/invitation", { code })).json();
  const { field, input } = nameField();
  const problem = element("p", { class: "problem", role: "alert", dir: "auto" });
  const join = element("button", { class: "primary" }, "Join");
  const form = element(
    "form",
    { class: "stack" },
    element("p", {}, ...(host ? [element("bdi", {}, host), " invited you. "] : []), WELCOME),
    isSignedIn ? element("p", { class: "caution" }, REPLACES) : "",
    field,
    problem,
    element("div", { class: "actions" }, join),
  );
  const dialog = openDialog("Join the household", form);
  input.focus();

  return new Promise((resolve, reject) => {
    let attempt = Promise.resolve();

    async function submit() {
      join.disabled = true;
      try {
        resolve(await (await postJson("/api/join", { code, name: input.value })).json());
        dialog.close();
      } catch (error) {
        problem.textContent = error.message;
        join.disabled = false;
        input.focus();
      }
    }

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt = submit();
    });
    // A request on its way may use up the invitation, so its answer is waited for.
    dialog.addEventListener("close", () => attempt.then(() => reject(new ApiError(NOT_JOINED))));
  });
}
