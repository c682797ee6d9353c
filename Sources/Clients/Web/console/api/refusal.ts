interface Problem {
  code?: string;
  detail?: string;
  request_id?: string;
  errors?: { field: string; reason: string }[];
}

/** The appliance's problem document, or what stands for one when no answer came. */
export class Refusal extends Error {
  readonly code: string;
  readonly requestId?: string;
  readonly fields: { field: string; reason: string }[];

  constructor(
    problem: Problem,
    readonly status = 0,
  ) {
    super(problem.detail ?? "");
    this.code = problem.code ?? "E_UNAVAILABLE";
    this.requestId = problem.request_id;
    this.fields = problem.errors ?? [];
  }

  /**
   * Reads a failed reply. A proxy's error page has no problem document, and its redirect means that it wants
   * a new sign-in.
   */
  static async of(reply: Response): Promise<Refusal> {
    if (reply.type === "opaqueredirect") return new Refusal({ code: "E_SESSION_EXPIRED" }, 401);
    const codes: Record<number, string> = { 401: "E_SESSION_EXPIRED", 413: "E_TOO_LARGE" };
    const bare = { code: codes[reply.status], detail: `HTTP ${reply.status}` };
    return new Refusal({ ...bare, ...(await reply.json().catch(() => undefined)) }, reply.status);
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): error is Refusal {
  return error instanceof Refusal && statuses.includes(error.status);
}
