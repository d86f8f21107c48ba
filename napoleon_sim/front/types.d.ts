// What the server sends, as far as the page reads it. docs/formats.md describes the routes.

/** Such as `AS`, `JK`, or `JK:H` for a joker that names hearts. */
type Card = string;
/** Such as `pass`, `3` or `misere`. */
type Call = string;
/** People are numbered clockwise from you, 0. */
type Person = number;
type Interval = { low: number; high: number };
type Failure = Error & { status?: number; bad_lines?: BadLine[]; other_errors?: string[] };

/** The value of a rule that has a control. */
type Choice = string | number | boolean;
type Rules = {
  calls: Call[];
  bids: Record<Call, { only_over: Call | null; final: boolean; draw: number }>;
  stakes: Record<Call, number[]>;
  has_pool: boolean;
  pool_bids: Call[];
  sizes: number[];
  pack: number;
  joker: boolean;
  all_pass: string;
  draw: number;
  peep: number;
  dealer_sits_out: number;
} & Record<string, unknown>;
type RuleSet = Rules & { name: string; description: string };
type Menu = {
  rules: RuleSet[];
  opponents: string[];
  about_opponents: Record<string, string>;
  titles: Record<string, string>;
  notice: string;
};

/** One move of a deal. Its place among the deal's events is its `step`. */
type DealEvent = { who: Person; call?: Call; card?: Card; peep?: number; discards?: Card[]; taken_by?: Person };
type Position = {
  rules: string;
  players: number;
  dealt_in: number;
  dealer: Person;
  dealt: Card[];
  widow: Card | null;
  drawn: Card[];
  pool_before: number | null;
  stakes: number;
  legal: string[];
  events: DealEvent[];
  declarer: Person | null;
  contract: Call | null;
  forced: boolean;
  to_play: Person | null;
  draw: number;
  target: number | null;
  leads_lowest: boolean;
  names_trumps: boolean;
  has_trumps: boolean;
  phase: "bidding" | "discarding" | "playing" | "settled" | "over";
};
type Match = Position & {
  id: string;
  notice: string;
  round: number;
  rounds: number;
  turn: number;
  dues: number[];
  chips_before: number[];
  chips: number[];
  pool: number;
  shared: number[];
  next_stakes: number | null;
  hands: Card[][];
  replayed: boolean;
};
type Puzzle = Position & { id: number; turn: number; table: Rules; opponents: string | null };
type Marked = { right: boolean; reason: string; answers: string[]; days: number | null };
type Due = { due: number; later: number; waiting: number; puzzle: Puzzle | null };

type Answer = {
  headline: string;
  footer: string;
  notes: string[];
  reasons: string[];
  details?: string[];
  idea?: string | null;
};
/** A row of figures. A rate `x` may have `x_low` and `x_high` beside it. */
type Option = Interval & { chips: number } & Record<string, unknown>;
type CallAdvice = Answer & {
  hand: Card[];
  best: Call;
  discussed: Call;
  lead: Card | null;
  options: (Option & { call: Call; lead: Card | null })[];
  replies: { call: Call; widow: Card }[];
  tricks: (Interval & { tricks: number; chance: number })[];
};
type DiscardAdvice = Answer & {
  hand: Card[];
  drawn: Card[];
  best: string;
  options: (Option & { discard: string; lead: Card })[];
};
type Holding = Interval & { seat: number; card: Card; chance: number; decides: boolean };
type CardAdvice = Answer & { best: Card; options: (Option & { card: Card; touching: boolean })[]; holdings: Holding[] };
type Odds = Answer & { hand: Card[]; tricks: (Interval & { tricks: number; at_least: number })[] };

type Decision = {
  step: number;
  trick: number | null;
  chosen: string;
  best: string;
  grade: string | null;
  deals: number;
  hinted: boolean;
  verdict: string;
};
type Coaching = Interval & { decisions: Decision[]; skill: number; seed: number; summary: string };

type Cost = Interval & { cost: number };
type Progress = Cost & {
  deals: number;
  waiting: number;
  notice: string;
  parts: (Cost & { part: string; deals: number })[];
  yardsticks: (Cost & { strategy: string })[];
  course: (Cost & { deal: number })[];
  habits: string[];
  cures: Cure[];
};
type Cure = { drill: string; cure: string };

type HowToPlay = {
  paragraphs: Record<string, string>;
  bids: { bid: string; takes: string; win: number; lose: number }[];
};
type Primer = {
  crib: (string | { columns: string[]; data: string[][] })[];
  how_to_follow: string;
  maxims: { when: string; words: string; example: string }[];
};
type Lesson = { lines: string[]; move: string; agrees: boolean };

type BadLine = { line: number; cause: string };
/** A line of a log as it was read. Its seats count from 1, and `seat` is the writer's. */
type ReadDeal = {
  line: number;
  understood: string;
  players: number;
  seat: number | null;
  hands: Card[][];
  calls: Call[];
  peeps: number[];
  stock: Card[];
  discards: Card[];
  pool: number | null;
  stakes: number;
  plays: Card[];
  is_one_hand: boolean;
  played_by: Record<Card, number>;
  success: boolean | null;
};
type Mistake = { who: string; title: string; hand: string; calls: string; tricks: string; verdict: string };
type Reviewed = Interval & {
  who: string;
  name: string | null;
  seat: number;
  sat: number;
  undecided: number;
  chips: number | null;
  skill: number;
  luck: number;
  luck_low: number;
  luck_high: number;
  graded?: boolean;
};
type Review = Answer & {
  reviewed: number;
  summary: string[];
  understood?: string[];
  seats: Reviewed[];
  mistakes: Mistake[];
  bad_lines: BadLine[];
  decisions?: { name: string | null }[];
};

// What a pocket page holds, as present/pocket writes it. A call there is its place in `calls`.

type PocketBid = { target: number; trumps: boolean; draw: number; leadsLowest: boolean; worths: number[][][] | null };
type PocketData = {
  players: number;
  dealerSitsOut: boolean;
  pack: Card[];
  calls: string[];
  legal: number[][];
  /** A pass has none. */
  bids: PocketBid[];
  hasPeep: boolean;
  mustPlay: boolean;
  points: Record<string, number[]>;
  limits: number[][][][];
  rows: number[];
  classes: number;
  groups: number;
  step: number;
  tables: string;
};
