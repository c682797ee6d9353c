// The runner's commands, carried out on the TypeScript core. docs/conformance.md gives the protocol.
import {
  asKycError,
  Client,
  type Fields,
  type Files,
  type Onboarding,
  type Platform,
  type StepName,
} from "../../../Sources/Web/core";
import { fromBase64 } from "../../../Sources/Web/core/text";

export interface Command {
  do: string;
  api_base: string;
  tenant_id: string;
  pins: string[];
  ca_file: string;
  storage_dir: string;
  tokens: (string | null)[];
  current_user?: string;
  locale?: string;
  rooted?: boolean;
  chip_reader?: boolean;
  speed: number;
  step: StepName;
  body?: Fields;
  files?: Record<string, string | string[]>;
  code: string;
  message: string;
  capture: string;
  kind: "liveness" | "nfc";
}

/** Gives the function that answers one command. `say` takes the notices that come meanwhile. */
export function runner(platformFor: (settings: Command) => Platform, say: (notice: object) => void) {
  let client: Client;
  let flow: Onboarding;

  function state() {
    const { status, locale, steps } = flow.session;
    return {
      status,
      locale,
      steps: Object.fromEntries(steps.map(({ name }) => [name, flow.draft.state(name)])),
      refused: Object.fromEntries(flow.refusals),
      result: flow.result?.type,
    };
  }

  const actions: Record<string, (command: Command) => unknown> = {
    async configure(settings) {
      const [platform, tokens] = [platformFor(settings), [...settings.tokens]];
      const after: Platform["clock"]["after"] = (delay, action) =>
        platform.clock.after(delay / settings.speed, action);
      client = await Client.configure(
        {
          tenantId: settings.tenant_id,
          apiBase: settings.api_base,
          currentUser: settings.current_user,
          locale: settings.locale,
          chipReader: settings.chip_reader ? async () => ({ skip: "no_chip" }) : undefined,
          async sessionProvider() {
            say({ asked: "token" });
            return (tokens.length > 1 ? tokens.shift() : tokens[0]) ?? Promise.reject(new Error("no token"));
          },
          onEvent: (event) => say({ event }),
          onWarning: (warning) => say({ warning }),
        },
        { ...platform, clock: { ...platform.clock, after } },
      );
    },
    async open() {
      flow = await client.open();
      return state();
    },
    async sync() {
      await flow.sync();
      return state();
    },
    async record({ step, body = {}, files = {} }) {
      const decoded: Files = {};
      for (const [field, file] of Object.entries(files)) {
        decoded[field] = Array.isArray(file) ? file.map(fromBase64) : fromBase64(file);
      }
      await flow.record(step, body, decoded);
      return state();
    },
    begin: ({ step }) => flow.report.started(step),
    read: ({ step }) => flow.read(step),
    challenge: ({ kind }) => flow.challenge(kind),
    report_error: ({ step, code, message }) => flow.report.error(step, code, message),
    report_poor_capture: ({ capture }) => flow.report.poorCapture(capture),
    report_liveness: () => flow.report.liveness(true, 1),
    interrupt_liveness: () => flow.report.livenessInterrupted(),
    submit: () => flow.submit(),
    cancel: () => flow.cancel(),
    receipt: () => flow.receipt(),
  };

  return async (command: Command): Promise<object> => {
    try {
      const action = actions[command.do];
      if (!action) return { error: { code: "unknown command" } };
      return { ok: (await action(command)) ?? {} };
    } catch (error) {
      return { error: asKycError(error) };
    }
  };
}
