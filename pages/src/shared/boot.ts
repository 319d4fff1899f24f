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
  /** Only on the voting page, and only if the catalog is not too long. */
  entries: Entry[] | null;
}

export const boot: Boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
