// The interface's wording, numbers and dates in the reader's language.
import en from "./locales/en.js";
import et from "./locales/et.js";
import fi from "./locales/fi.js";

export const LOCALES = { en, fi, et };

export let language = [localStorage.getItem("vihje.language"), ...navigator.languages, "en"]
  .map((tag) => tag?.split("-")[0])
  .find((code) => code in LOCALES);

export function setLanguage(code) {
  localStorage.setItem("vihje.language", (language = code));
}

/** A message with its `{blanks}` filled in. A pair is the singular and the plural of `count`. */
export function t(key, values = {}) {
  const entry = LOCALES[language][key];
  const message = Array.isArray(entry) ? entry[values.count === 1 ? 0 : 1] : entry;
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language));
}

export const number = (value) => value.toLocaleString(language);
export const percent = (share) => share.toLocaleString(language, { style: "percent" });

const PARTS = {
  4: { year: "numeric" },
  7: { year: "numeric", month: "long" },
  10: { year: "numeric", month: "long", day: "numeric" },
};

/** An ISO year, month or day in words. Anything else is shown as it was written. */
export function date(given, parts) {
  const [iso] = `${given}`.match(/^\d{4}(-\d\d){0,2}(?=$|[T ])/) ?? [];
  if (Number.isNaN(Date.parse(iso))) return `${given}`;
  const style = { timeZone: "UTC", ...(parts ?? PARTS[iso.length]) };
  return new Date(iso).toLocaleDateString(language === "en" ? "en-GB" : language, style);
}
