// The proof of work. The voting page loads this only when the API asks for one.

import { type Challenge, solveChallenge } from "altcha-lib";
import { deriveKey } from "altcha-lib/algorithms/web/pbkdf2";

// The browser derives keys off the page's thread, so several searches use several cores.
const SEARCHES = 4;

/** Gives the base64 ALTCHA payload. */
export async function solve(asked: unknown): Promise<string> {
  const challenge = asked as Challenge;
  const controller = new AbortController();
  const search = (_: unknown, counterStart: number) =>
    solveChallenge({ challenge, deriveKey, controller, counterStart, counterStep: SEARCHES });
  const solution = await Promise.race(Array.from({ length: SEARCHES }, search));
  controller.abort();
  if (!solution) throw new Error("The search ran out of time.");
  return btoa(JSON.stringify({ challenge, solution }));
}
