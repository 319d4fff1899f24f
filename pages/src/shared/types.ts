// What the API sends and takes. Times are RFC 3339 strings.

export type State = "scheduled" | "open" | "closed" | "final";
export type Access = "code" | "app" | "open";
export type Visibility = "sealed" | "after_close" | "live" | "organiser";

type Limit = number | null;

export type Rule =
  | { kind: "single" }
  | { kind: "approval"; min_choices?: Limit; max_choices?: Limit; max_cost?: Limit }
  | { kind: "points"; max_each?: Limit; min_total?: Limit; max_total?: Limit; max_choices?: Limit }
  | { kind: "ranked"; min_choices?: Limit; max_choices?: Limit }
  | { kind: "motion" };

export type BudgetMethod = "greedy" | "greedy_stop" | "equal_shares";

export type Decision =
  | { kind: "top"; seats?: number }
  | { kind: "stv"; seats?: number }
  | { kind: "budget"; amount: number; min_points?: Limit; method?: BudgetMethod }
  | { kind: "majority"; share?: string | null; quorum?: Limit };

export interface Question {
  id: string;
  title: string | null;
  rule: Rule;
  decision: Decision | null;
  /** Null is everyone. */
  groups: string[] | null;
}

export interface Poll {
  id: string;
  title: string;
  description: string | null;
  language: string;
  currency: string | null;
  questions: [Question, ...Question[]];
  rule: Rule;
  decision: Decision | null;
  access: Access;
  results: Visibility;
  results_public: boolean;
  certify: "auto" | "manual";
  certify_requested: boolean;
  submissions: boolean;
  challenge: boolean;
  archive_public: boolean;
  opens_at: string;
  closes_at: string | null;
  certified_at: string | null;
  planned: { results: Visibility; opens_at: string | null; closes_at: string | null };
  state: State;
  /** Changes when the poll is cleared, or made again under its id. */
  round: string;
  voting_began: boolean;
  /** Rises with each void, withdrawal, replaced code or set-aside. */
  amendments: number;
  lot_sha256: string;
  lanes: number;
  entry_count: number;
  entries_version: number;
  codes_issued: number;
  version: number;
}

export interface EntryFields {
  title: string;
  owner?: string | null;
  content?: string | null;
  photo?: string | null;
  category?: string | null;
  ref?: string | null;
  cost?: number | null;
  /** Null is every question that has entries. */
  questions?: string[] | null;
  excluded_group?: string | null;
}

/** In a list, `summary` stands in for `content`. */
export interface Entry extends EntryFields {
  id: number;
  summary?: string | null;
  thumbnail?: string | null;
  withdrawn?: boolean;
  erased?: boolean;
  version: number;
}

export interface Submission extends EntryFields {
  id: string;
  status: "pending" | "approved" | "rejected";
  reason: string | null;
  entry: number | null;
  /** A short-lived address of its photo, which is not public yet. */
  preview?: string | null;
  version: number;
}

export interface PhotoForm {
  url: string;
  fields: Record<string, string>;
  photo: string;
  max_bytes: number;
}

export type Motion = "for" | "against" | "abstain";

/** Holds the one member that its question's rule asks for. */
export interface Answer {
  choices?: number[];
  points?: Record<string, number>;
  ranking?: number[];
  motion?: Motion | null;
}

/** An answer if the poll has one question, and `answers` if it has several. */
export interface BallotBody extends Answer {
  answers?: Record<string, Answer>;
}

export interface Ballot extends BallotBody {
  version: number;
  cast_at: string | null;
  voter: string;
  withdrawn?: number[];
  receipt?: string;
  /** Another sign-in cast it, so its picks are not shown. */
  secret?: boolean;
}

export interface SignIn {
  token: string;
  group: string | null;
  weight: number;
  ballot: Ballot | null;
}

export interface Standing {
  id: number;
  votes: number;
  points: number;
  rank: number;
  /** Only with `?limit=`. */
  title?: string;
  erased?: boolean;
}

export interface Results<Outcome = unknown> {
  final: boolean;
  question: string;
  ballots: number;
  paper?: number;
  entries: Standing[];
  motion?: Record<Motion, number>;
  outcome: Outcome | null;
}

export interface Sample {
  at: string;
  ballots: number;
}

export interface Turnout {
  poll: Poll;
  ballots: number;
  series: Sample[];
  next: string | null;
}

export interface Problem {
  status: number;
  code: string;
  detail: string;
  field?: string;
  question?: string;
  entry?: number;
  limit?: number;
  index?: number;
  version?: number;
  challenge?: unknown;
}
