// Numbers as people read and type them.
import { Refusal } from "./api.js";

export const fixed = (number, digits) => (Number(number.toFixed(digits)) + 0).toFixed(digits);
export const brief = (number, digits = 3) => String(Number(number.toPrecision(digits)));
export const percent = (share, digits = 1) => `${fixed(100 * share, digits)}%`;
export const count = (number) => number.toLocaleString("en");
export const clamp = (number, most) => Math.max(0, Math.min(number, most));

export function signed(number, digits) {
  const text = fixed(number, digits);
  return Number(text) > 0 ? `+${text}` : text;
}

/** A decimal comma is read as a point, unless it could be marking thousands. */
export function readNumber(text, name) {
  const typed = text.trim().replace("−", "-");
  if (/^[-+]?[1-9]\d{0,2}(,\d{3})+$/.test(typed)) {
    const [whole, decimal] = ["", "."].map((mark) => Number(typed.replace(",", mark)));
    const either = Number.isNaN(whole) ? "" : ` It could be ${whole} or ${decimal}.`;
    throw new Refusal(`Write ${name} without a comma.${either}`);
  }
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d{1,2})?$/i.test(typed))
    throw new Refusal(`Write ${name} as a number${typed ? `, not “${typed}”` : ""}.`);
  return Number(typed.replace(",", "."));
}

export function readWholeNumber(text, name, least) {
  const number = readNumber(text, name);
  if (!Number.isSafeInteger(number) || number < least)
    throw new Refusal(`Write ${name} as a whole number from ${least}, not “${text.trim()}”.`);
  return number;
}
