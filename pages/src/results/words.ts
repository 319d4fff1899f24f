// Wording that the projector and the results page share.

import { catalogOf } from "../shared/entries";
import { plural, t } from "../shared/language";
import type { Poll, Question } from "../shared/types";
import type { Count, Names } from "./types";

/** The names that came with a count, so that they are never older than its figures. */
export const namesIn = ({ entries }: Count): Names =>
  catalogOf(entries.map(({ id, title = "", erased }) => ({ id, title, erased, version: 0 })));

export const nameOf = (names: Names, id: number) => names.get(id)?.name ?? `#${id}`;

/** For use inside a sentence, whose direction a name in another script must not turn. */
export const namesInText = (names: Names, ...ids: number[]) =>
  ids.map((id) => `\u2068${nameOf(names, id)}\u2069`).join("; ");

export const votes = (n: number) => plural(n, "{n} vote", "{n} votes");
export const points = (n: number) => plural(n, "{n} point", "{n} points");
export const ballots = (n: number) => plural(n, "{n} ballot", "{n} ballots");

/** What a question's figures count. */
export function unitOf({ rule, decision }: Question) {
  const scored = rule.kind === "points" || (rule.kind === "ranked" && decision?.kind !== "stv");
  return scored ? points : votes;
}

export function countHeading({ decision }: Question, { final }: Count) {
  const heading = final ? t("Final results") : t("Provisional results");
  return decision?.kind === "stv" ? `${heading} · ${t("First preferences")}` : heading;
}

export function whyHidden({ results }: Poll) {
  if (results === "organiser") return t("Results appear here when the organiser reveals them.");
  return results === "sealed"
    ? t("The count is sealed: nobody can see it, not even the organiser, until it is final.")
    : t("Results appear here once voting has closed and the count is checked.");
}
