// What the routes that only staff call send and take.

import type { Sample } from "../shared/types";

export type Role = "organiser" | "moderator" | "helpdesk" | "observer";

export type Permission =
  "manage_stack" | "manage_poll" | "moderate" | "look_up_voters" | "help_voters" | "audit";

export interface Me {
  name: string;
  role: Role;
  /** Null for the stack's organiser. */
  poll: string | null;
  permissions: Permission[];
}

export interface StaffMember {
  id: string;
  name: string;
  role: Role;
}

export interface Codes {
  first: number;
  codes: string[];
  revoked: number[];
}

export interface Serial {
  serial: number;
  voted: boolean;
  cast_at: string | null;
  revoked: boolean;
  replaced: boolean | number;
  paper: boolean;
  group: string | null;
  weight: number;
}

export type PaperStatus = "entered" | "entered_before" | "voted_online" | "voided";

export interface Network {
  network: string;
  ballots: number;
  set_aside: boolean;

  series: Sample[];
  /** By question, the entries that its ballots add most to. Null where that would give picks away. */
  effect: Record<string, { id: number; votes: number; points: number }[]> | null;
}

export interface Networks {
  networks: Network[];
  ballots: number;
  applying: boolean;
  next: string | null;
}

export interface HistoryLine {
  at: string;
  by: string;
  action: string;
  detail: Record<string, unknown> | null;
}

export interface Archive {
  url: string;
  sha256: string;
  /** False for the last certified one of a poll that has been cleared since. */
  current: boolean;
}
