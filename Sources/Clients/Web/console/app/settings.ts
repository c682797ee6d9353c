import { Refusal } from "../api/refusal";

export interface OpenId {
  mode: "oidc";
  issuer: string;
  client_id: string;
  authorization_endpoint: string;
  token_endpoint: string;
  end_session_endpoint?: string;
  scope: string;
  token: "access_token" | "id_token";
}

export interface Proxy {
  mode: "proxy";
  sign_in_url?: string;
  sign_out_url?: string;
}

interface Settings {
  tenant_id: string;
  name: string | Record<string, string>;
  theme: { primary_color?: string };
  logo: boolean;
  time_zone: string;
  idle_lock_seconds: number;
  sign_in: OpenId | Proxy;
}

/** Until the appliance has answered, only what it wrote in the page. */
export let settings = { name: document.title } as Settings;

export async function fetchSettings(): Promise<void> {
  const reply = await fetch("settings.json", { cache: "no-store", redirect: "manual" }).catch(() => {
    throw new Refusal({ code: "E_NETWORK" });
  });
  if (!reply.ok) throw await Refusal.of(reply);
  settings = await reply.json();
}

export function bankName(locale: string): string {
  const { name } = settings;
  return typeof name === "string" ? name : (name[locale] ?? Object.values(name)[0] ?? "");
}
