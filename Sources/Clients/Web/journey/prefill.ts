// Fills in the identity form with what the appliance read on the document.
import type { Expected, Fields, Onboarding, Reading } from "../core";
import { type Typed, typedFrom } from "./identity-rules";

/** The declared type, or until there is one, the type that the customer chose at the camera. */
export function documentType({ draft }: Onboarding): string {
  return String(draft.answers.identity?.document_type ?? draft.notes.chosenType ?? "cin");
}

/** What the appliance is to look for. It reads no residence permit. */
export function expected(type: string, field: string): Expected | undefined {
  if (type === "cin") return field === "back" ? "cin_back" : "cin_front";
  return type === "passport" ? "passport" : undefined;
}

/** The fields that were read. It is empty if none could be, and undefined if the appliance has not been asked. */
export function fieldsRead({ draft }: Onboarding): Fields | undefined {
  return draft.notes.read as Fields | undefined;
}

/** The back gives only the number, from its barcode. The wrong document gives nothing. */
function fieldsIn(...sides: (Reading | undefined)[]): Fields {
  const right = sides.filter((side) => !side?.warnings.includes("W_DOCUMENT_WRONG_DOCUMENT"));
  return Object.assign({}, ...right.map((side) => side?.identity));
}

/** What an earlier picture gave is dropped. What the customer typed stays, unless this picture gives that field. */
export function prefill(flow: Onboarding, front?: Reading, back?: Reading): void {
  const { notes, answers } = flow.draft;
  if (answers.identity) return;
  const earlier = typedFrom(fieldsRead(flow) ?? {});
  const typed = Object.entries((notes.identity ?? {}) as Typed).filter(
    ([name, value]) => value !== earlier[name],
  );
  const fields = front && fieldsIn(back, front);
  const read = Object.entries(typedFrom(fields ?? {}));
  notes.identity = Object.fromEntries([...typed, ...read].filter(([, value]) => value));
  notes.read = fields;
}

/** Reads the front and the back of a document that was taken with no network, or on another device. */
export async function readRecorded(flow: Onboarding): Promise<(Reading | undefined)[]> {
  await flow.sync();
  const body = (await flow.read("document")) ?? {};
  const type = String(flow.draft.notes.photographedType ?? (body.back ? "cin" : "passport"));
  const read = async (field: string) => {
    const upload = body[field];
    const subject = expected(type, field);
    return subject && typeof upload === "string" ? flow.reading(upload, subject) : undefined;
  };
  return [await read("front"), await read("back")];
}
