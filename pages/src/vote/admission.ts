// Getting a voter's token: for a code, for a proof of work, or from an app's link.

import { signal } from "@preact/signals";
import { call, NoAnswer, refusedWith } from "../shared/api";
import type { SignIn } from "../shared/types";
import { route } from "./poll";

export const solving = signal(false);
let failedLoads = 0;

export async function admit(code?: string): Promise<SignIn> {
  const ask = (body: object) => call<SignIn>("POST", route("voters"), { body, seconds: 10 });
  try {
    return await ask({ code });
  } catch (error) {
    if (!refusedWith(error, "challenge_required")) throw error;
    return ask({ solution: await solve(error.problem.challenge) }).catch((again) => {
      // A phone that slept over its work has an expired challenge, and needs a new one.
      throw refusedWith(again, "challenge_required") ? new NoAnswer() : again;
    });
  }
}

async function solve(challenge: unknown): Promise<string> {
  solving.value = true;
  try {
    // A browser never asks twice for a module that failed, unless its address differs.
    const address = `/assets/solver.min.js${failedLoads ? `?${failedLoads}` : ""}`;
    const solver: typeof import("../solver/main") = await import(address);
    return await solver.solve(challenge);
  } catch (cause) {
    failedLoads += 1;
    throw new NoAnswer("The challenge was not solved.", { cause });
  } finally {
    solving.value = false;
  }
}

/** What an app's token says, unchecked: the API checks it. Null if it is no token. */
export function claimsOf(token: string): { sub?: string; group?: string; weight?: number } | null {
  try {
    const binary = atob((token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(binary, (c) => c.charCodeAt(0))));
  } catch {
    return null;
  }
}

/** A code without the case, dashes and look-alike letters that typing adds. */
export const plainCode = (typed: string) =>
  typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/[OILU]/g, (letter) => "011V".charAt("OILU".indexOf(letter)));
