// What the web function put in the document, so that a page starts with no request.

import type { Entry, Poll } from "./types";

/** English text, or its plural form, to its translation. */
export type Words = Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>;

interface Boot {
  /** The server's time, in milliseconds. */
  now: number;
  /** The poll's language, or English where there is no poll. */
  language: string;
  words: Words;
  /** Every language that has a file. */
  languages: string[];
  /** Null where the address names no poll that exists. */
  poll: Poll | null;
  /** The first page of the poll's list of entries, as the API gives it. */
  catalog: { entries: Entry[]; next: string | null } | null;
}

export const boot: Boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
