// A banner for each list that waits for the person to say what becomes of their own of that name.

import { call, newRequestId } from "../api.js";
import { element, on } from "../dom.js";

export function showOffers(container, session, store) {
  const banners = element("div");
  const styles = element("link", { rel: "stylesheet", href: "/static/sharing/offers.css" });
  container.append(styles, banners);
  let shown = "[]";
  let latest = 0;

  async function refresh() {
    const mine = ++latest;
    // Offline there is nothing to answer; the store's next news brings another try.
    const answer = await call(session, "GET", "offers").catch(() => null);
    if (!answer || mine !== latest || JSON.stringify(answer.offers) === shown) return;
    shown = JSON.stringify(answer.offers);
    banners.replaceChildren(...answer.offers.map((offer) => banner(offer, session, refresh)));
  }

  on(store, "account", refresh);
  on(store, "status", () => store.status === "live" && refresh());
  refresh();
}

function banner(offer, session, refresh) {
  const problem = element("p", { class: "problem", role: "alert", hidden: "" });
  const buttons = choices(offer).map(([label, answer], place) => {
    const look = answer === "decline" ? "quiet" : place === 0 ? "primary" : "";
    const button = element("button", { type: "button", class: look }, label);
    button.addEventListener("click", () => send(answer));
    return button;
  });

  async function send(answer) {
    for (const button of buttons) button.disabled = true;
    try {
      await call(session, "POST", `offers/${offer.list.id}`, { answer, request_id: newRequestId() });
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
    }
    await refresh();
    for (const button of buttons) button.disabled = false;
  }

  const [owner, list] = [offer.owner.name, offer.list.name].map((name) => element("bdi", {}, name));
  return element(
    "section",
    { class: "offer", "aria-label": `Offer of ${offer.list.name}` },
    element(
      "div",
      { class: "about" },
      element("p", {}, owner, " wants to share ", element("strong", {}, list), " with you."),
      element("p", { class: "hint" }, explanation(offer)),
    ),
    element("div", { class: "actions" }, ...buttons),
    problem,
  );
}

function choices({ namesake, can_merge: canMerge }) {
  const merge = canMerge ? [["Merge", "merge"]] : [];
  return [...merge, [namesake ? "Keep both" : "Join", "keep_both"], ["Decline", "decline"]];
}

function explanation({ namesake, can_merge: canMerge }) {
  if (!namesake) return "Everyone on it can see and change its tasks.";
  return canMerge
    ? "You have a list of that name. Merging moves your tasks onto theirs, for everyone on it to " +
        "see. Keeping both renames yours, which stays private."
    : "You already share a list of that name. Keeping both renames that one.";
}
