// A banner for each list that waits for the person to say what becomes of their own of that name.

import { ApiError, call, newRequestId } from "../api.js";
import { confirm } from "../dialog.js";
import { element, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { banner } from "../shell/banner.js";
import { quoted } from "../shell/parts.js";

export function showOffers(container, context) {
  const { session, store } = context;
  const banners = container.appendChild(element("div"));
  let shown = "[]";
  let latest = 0;

  async function refresh() {
    const mine = ++latest;
    // Offline there is nothing to answer; the store's next news brings another try.
    const answer = await call(session, "GET", "offers").catch(() => null);
    if (!answer || mine !== latest || JSON.stringify(answer.offers) === shown) return;
    shown = JSON.stringify(answer.offers);
    banners.replaceChildren(...answer.offers.map((offer) => offerBanner(offer, context, refresh)));
  }

  on(store, "account", refresh);
  on(store, "status", () => store.status === "live" && refresh());
}

function offerBanner(offer, { session, store, actions }, refresh) {
  const [owner, list] = [offer.owner.name, quoted(offer.list.name)];

  async function send(answer, outcome) {
    const body = { answer, request_id: newRequestId() };
    await call(session, "POST", `offers/${offer.list.id}`, body).finally(refresh);
    actions.tellOf(outcome, body.request_id);
  }

  /** A change that is still on this device was meant for the private list. */
  function checkNothingWaits() {
    if (store.waiting + store.held.length === 0) return;
    throw new ApiError(t`Some of your changes have not been sent. Merge once they are dealt with.`);
  }

  async function merge() {
    checkNothingWaits();
    const detail = t`Everyone on their list will see all of your tasks on ${list}, even finished
      ones. If you leave it, or ${owner} stops sharing it, those tasks stay behind.`;
    if (!(await confirm(t`Merge ${list}?`, detail, t`Merge lists`))) return;
    checkNothingWaits();
    await send("merge", t`Merged ${list}`);
  }

  const choices = [
    offer.can_merge && [t`Merge`, merge],
    [offer.namesake ? t`Keep both` : t`Join`, () => send("keep_both", t`You have joined ${list}`)],
    [t`Decline`, () => send("decline", t`Declined ${list}`)],
  ];
  const lines = [
    element("p", {}, t`${owner} wants to share ${list} with you.`),
    element("p", { class: "hint" }, explanation(offer)),
  ];
  return banner(t`Offer of ${offer.list.name}`, lines, choices.filter(Boolean));
}

function explanation({ namesake, can_merge: canMerge }) {
  if (!namesake) return t`Everyone on it can see and change its tasks.`;
  return canMerge
    ? t`You have a list of that name. Merging moves your tasks onto theirs, for everyone on it to
        see. Keeping both renames yours, which stays private.`
    : t`You already share a list of that name. Keeping both renames that one.`;
}
