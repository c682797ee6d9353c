export type Role = "agent" | "supervisor" | "compliance" | "auditor";

export interface User {
  sub: string;
  name: string | null;
  roles: Role[];
  products: string[];
  now: string;
}

export let user: User;
let clockError = 0;

export function setUser(signedIn: User): void {
  user = signedIn;
  clockError = Date.parse(user.now) - Date.now();
}

/** By the appliance's clock, since a case's age must not depend on the desk that shows it. */
export function now(): number {
  return Date.now() + clockError;
}

/** Used only to hide what would be refused. The appliance enforces the roles. */
export function hasRole(...roles: Role[]): boolean {
  return roles.some((role) => user.roles.includes(role));
}

export function readsCases(): boolean {
  return hasRole("agent", "supervisor", "compliance");
}

/** Compares without regard to case, as the appliance's four-eyes rule does. */
export function isMe(name: string | null): boolean {
  return name?.replace(/^staff:/, "").toLowerCase() === user.sub.toLowerCase();
}
