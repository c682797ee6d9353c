// The backlog, the funnel and its regressions, as docs/openapi.yaml has them.
type QueueTab = { count: number; oldest: string | null };

type QueueTabName = "checking" | "to_decide" | "to_confirm" | "sent_back" | "needs_attention";

export interface Backlog extends Record<QueueTabName, QueueTab> {
  by_risk: Record<string, number>;
  by_age: { under_hours: number | null; count: number }[];
}

export interface StepCount {
  name: string;
  started: number;
  completed: number;
  dropped: number;
  /** Those of `dropped` that are still in their first hour. */
  under_way: number;
}

export interface Group {
  platform?: string | null;
  product_code?: string;
  sdk_version?: string | null;
  app_version?: string;
  started: number;
  submitted: number;
  steps: StepCount[];
}

export interface Tally {
  sessions: number;
  events: number;
}

export interface Decided {
  approved: number;
  rejected: number;
  sent_back: number;
  median_seconds: number | null;
}

export interface Funnel {
  sessions: { started: number; submitted: number; cancelled: number };
  steps: (StepCount & { median_ms: number | null; p90_ms: number | null })[];
  errors: (Tally & { step: string | null; code: string | null })[];
  quality: (Tally & { capture_type: string | null })[];
  liveness: { detected: Tally; failed: Tally };
  retries: (Tally & { endpoint: string | null })[];
  by_day: { day: string; started: number; submitted: number }[];
  by_platform: Group[];
  by_product: Group[];
  by_sdk_version: Group[];
  by_app_version: Group[];
  decisions: Decided & { p90_seconds: number | null; by_day: (Decided & { day: string })[] };
}

export interface Regression {
  release: "sdk" | "app";
  platform: string;
  version: string;
  step: string;
  /** `after`: they completed the step, and were not seen again. */
  phase: "during" | "after";
  sessions: number;
  drop_rate: number;
  baseline_versions: string[];
  baseline_sessions: number;
  baseline_drop_rate: number;
  lost_sessions: number;
}

export interface Regressions {
  compared: number;
  items: Regression[];
}
