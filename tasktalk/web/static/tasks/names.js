// What the values of a task's fields are called.

import { t } from "../labels/labels.js";

export const PRIORITIES = { high: t`High`, medium: t`Medium`, low: t`Low` };

/** In the order of a walk through a shop. */
export const AISLES = {
  produce: t`Fruit and vegetables`,
  bakery: t`Bakery`,
  dairy: t`Dairy and eggs`,
  meat: t`Meat and fish`,
  frozen: t`Frozen`,
  pantry: t`Pantry`,
  snacks: t`Snacks`,
  drinks: t`Drinks`,
  household: t`Home and cleaning`,
  personal: t`Health and beauty`,
  baby: t`Baby`,
  pet: t`Pets`,
  other: t`Other`,
};

const LEADS = [
  [10_080, (count) => (count === 1 ? t`1 week before` : t`${count} weeks before`)],
  [1440, (count) => (count === 1 ? t`1 day before` : t`${count} days before`)],
  [60, (count) => (count === 1 ? t`1 hour before` : t`${count} hours before`)],
  [1, (count) => (count === 1 ? t`1 minute before` : t`${count} minutes before`)],
];

/** How long ahead of its due time a task rings. */
export function describeLead(minutes) {
  const [size, describe] = LEADS.find(([each]) => minutes % each === 0);
  return describe(minutes / size);
}

/** Undefined for someone who is not on the list. */
export function memberName(list, id) {
  return list?.members.find((member) => member.id === id)?.name;
}
