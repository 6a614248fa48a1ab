// Messages, numbers and dates in the user's language.

export const LANGUAGES = { en: "English", fi: "Suomi", sv: "Svenska", et: "Eesti" };

export let language = [localStorage.getItem("vihje.language"), ...navigator.languages, "en"]
  .map((tag) => tag?.split("-")[0])
  .find((code) => code in LANGUAGES);

const load = async (code) => (await fetch(import.meta.resolve(`./locales/${code}.json`))).json();
let messages = await load(language);

export async function setLanguage(code) {
  messages = await load(code);
  localStorage.setItem("vihje.language", (language = code));
}

export const has = (key) => Object.hasOwn(messages, key);

/** The rest of each key that has this prefix. */
export const keysUnder = (prefix) =>
  Object.keys(messages).flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));

/** A message with its `{placeholders}` filled in. A pair is the singular and the plural of `count`. */
export function t(key, values = {}) {
  const entry = messages[key] ?? key;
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

const formats = new Map(); // Making one takes far longer than using it.

function dateFormat(parts) {
  const locale = language === "en" ? "en-GB" : language;
  const key = JSON.stringify([locale, parts]);
  if (!formats.has(key)) {
    formats.set(key, new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...parts }));
  }
  return formats.get(key);
}

/** An ISO year, month or day in words. Anything else is shown as it was written. */
export function date(given, parts) {
  const [iso] = `${given}`.match(/^\d{4}(-\d\d){0,2}(?=$|[T ])/) ?? [];
  if (Number.isNaN(Date.parse(iso))) return `${given}`;
  return dateFormat(parts ?? PARTS[iso.length]).format(new Date(iso));
}
