import Basics
import Figures

/// The first schema.
enum Migration1 {
  static func script(evidenceTablespace: String) -> String {
    log + sessions + dashboard + lists + uploads(in: evidenceTablespace)
  }

  private static let log = """
    CREATE TABLE vitakyc.tenant (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      id text NOT NULL);

    -- The line is the entry. Its type and session are repeated only to find it by.
    CREATE TABLE vitakyc.audit_entries (
      index bigint PRIMARY KEY,
      line text NOT NULL,
      type text,
      session text COLLATE "C");
    CREATE INDEX ON vitakyc.audit_entries (session, index) WHERE session IS NOT NULL;
    CREATE INDEX ON vitakyc.audit_entries (type, index) WHERE session IS NULL;
    CREATE INDEX ON vitakyc.audit_entries (index) WHERE type = 'hold.placed';

    -- The hash of each complete subtree at every fourth level, from which proofs are made.
    CREATE TABLE vitakyc.audit_subtrees (
      level bigint,
      index bigint,
      hash bytea NOT NULL,
      PRIMARY KEY (level, index));

    CREATE TABLE vitakyc.audit_head (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      checkpoint text NOT NULL,
      peaks bytea NOT NULL,
      last_time timestamptz NOT NULL,
      master_key text NOT NULL,
      mac bytea NOT NULL,
      list_edition bigint NOT NULL) WITH (fillfactor = 10);
    ALTER TABLE vitakyc.audit_head ALTER peaks SET STORAGE PLAIN, ALTER checkpoint SET STORAGE PLAIN;

    -- Lines that a restore took out of the log, or found in a branch that it gave up.
    CREATE TABLE vitakyc.audit_displaced (
      index bigint NOT NULL,
      line text NOT NULL,
      found_in text NOT NULL,
      displaced_at timestamptz NOT NULL DEFAULT now());

    -- What the latest audit check found.
    CREATE TABLE vitakyc.last_check (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      outcome bytea NOT NULL,
      mac bytea NOT NULL);

    -- Which keys each running appliance holds.
    CREATE TABLE vitakyc.appliances (
      name text PRIMARY KEY,
      keys text[] NOT NULL,
      seen_at timestamptz NOT NULL);

    CREATE FUNCTION vitakyc.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$\(Migrations.refusal)$$;
    \(refusing("UPDATE OR DELETE OR TRUNCATE", on: "audit_entries", "audit_subtrees", "audit_displaced", "tenant"))
    \(refusing("DELETE OR TRUNCATE", on: "audit_head"))

    """

  private static let sessions = """
    -- The record is the session, encrypted under its own key. The clear columns serve to find it.
    CREATE TABLE vitakyc.sessions (
      id text COLLATE "C" PRIMARY KEY,
      status text NOT NULL,
      product_code text NOT NULL,
      owner_digest bytea NOT NULL,
      owner_ordinal bigint NOT NULL,
      opened_at timestamptz NOT NULL,
      expires_at timestamptz,
      submitted_at timestamptz,
      retention_reason text,
      retention_start timestamptz,
      risk_level text,
      awaits_confirmation boolean NOT NULL,
      last_entry bigint NOT NULL,
      master_key text NOT NULL,
      wrapped_key bytea NOT NULL,
      record bytea NOT NULL,
      mac bytea NOT NULL,
      UNIQUE (owner_digest, owner_ordinal)) WITH (fillfactor = 80, toast_tuple_target = 8160);
    ALTER TABLE vitakyc.sessions ALTER record SET STORAGE EXTERNAL;
    CREATE INDEX ON vitakyc.sessions (master_key, id);
    CREATE INDEX ON vitakyc.sessions (retention_reason, retention_start) WHERE retention_start IS NOT NULL;
    CREATE INDEX ON vitakyc.sessions (expires_at) WHERE expires_at IS NOT NULL;
    CREATE INDEX ON vitakyc.sessions (submitted_at, id) WHERE submitted_at IS NOT NULL;
    CREATE INDEX ON vitakyc.sessions (status, submitted_at, id) WHERE submitted_at IS NOT NULL;
    CREATE INDEX ON vitakyc.sessions (risk_level, status, submitted_at, id) WHERE risk_level IS NOT NULL;
    CREATE INDEX ON vitakyc.sessions (product_code, coalesce(risk_level, ''), status, submitted_at, id)
      WHERE submitted_at IS NOT NULL;
    CREATE INDEX ON vitakyc.sessions (submitted_at, id) WHERE awaits_confirmation;
    \(refusing("DELETE OR TRUNCATE", on: "sessions"))

    -- Keyed digests of a session's document number, phone, pictures, device, names and birth, to find it by.
    CREATE TABLE vitakyc.marks (
      digest bytea,
      opened_at timestamptz,
      session text COLLATE "C",
      PRIMARY KEY (digest, opened_at, session));
    CREATE INDEX ON vitakyc.marks (session);

    -- Which member of staff has which case open.
    CREATE TABLE vitakyc.presence (
      session text COLLATE "C",
      staff text COLLATE "C",
      since timestamptz NOT NULL DEFAULT now(),
      seen_at timestamptz NOT NULL DEFAULT now(),
      PRIMARY KEY (session, staff));
    CREATE INDEX ON vitakyc.presence (seen_at);

    -- How far the cases have been held against the latest lists.
    CREATE TABLE vitakyc.rescreening (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      progress bytea NOT NULL,
      claimed_until timestamptz NOT NULL);

    -- A draft overwrites its own round only, so what was once submitted stays.
    CREATE TABLE vitakyc.steps (
      session text COLLATE "C",
      name text COLLATE "C",
      round bigint,
      content bytea NOT NULL,
      PRIMARY KEY (session, name, round)) WITH (fillfactor = 90);
    ALTER TABLE vitakyc.steps ALTER content SET STORAGE EXTERNAL;

    -- Answers kept for an Idempotency-Key.
    CREATE TABLE vitakyc.replies (
      key bytea PRIMARY KEY,
      reply bytea NOT NULL,
      created_at timestamptz NOT NULL DEFAULT now());
    CREATE INDEX ON vitakyc.replies (created_at);

    -- What a session has used of its limits.
    CREATE TABLE vitakyc.usage (
      session text COLLATE "C" PRIMARY KEY,
      uploads bigint NOT NULL DEFAULT 0,
      bytes bigint NOT NULL DEFAULT 0,
      events bigint NOT NULL DEFAULT 0);

    CREATE TABLE vitakyc.events (
      session text COLLATE "C",
      id bytea,
      name text NOT NULL,
      happened_at timestamptz NOT NULL,
      received_at timestamptz NOT NULL DEFAULT now(),
      product_code text NOT NULL,
      platform text,
      sdk_version text,
      app_version text,
      payload jsonb NOT NULL,
      PRIMARY KEY (session, id));

    """

  /// All of it is worked out from the events and the log, and can be worked out again.
  private static let dashboard = """
    -- Sessions to count again. It has no key, so that adding to it never waits for whoever is counting.
    CREATE TABLE vitakyc.uncounted (
      session text COLLATE "C" NOT NULL,
      due_at timestamptz NOT NULL DEFAULT now()) WITH (autovacuum_vacuum_scale_factor = 0, vacuum_truncate = off);
    CREATE INDEX ON vitakyc.uncounted (due_at);

    -- What each session has added to the tallies.
    CREATE TABLE vitakyc.journeys (
      session text COLLATE "C" PRIMARY KEY,
      day bigint NOT NULL,
      product_code text NOT NULL,
      platform text NOT NULL,
      sdk_version text NOT NULL,
      app_version text NOT NULL,
      counts bytea NOT NULL,
      judged_at timestamptz) WITH (fillfactor = 90);

    CREATE TABLE vitakyc.tallies (
      kind text COLLATE "C",
      day bigint,
      product_code text COLLATE "C",
      platform text COLLATE "C",
      sdk_version text COLLATE "C",
      app_version text COLLATE "C",
      counts bytea NOT NULL,
      PRIMARY KEY (kind, day, product_code, platform, sdk_version, app_version))
      WITH (fillfactor = 70, toast_tuple_target = 8160);

    -- Whoever has locked this row is counting.
    CREATE TABLE vitakyc.counting (
      only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
      next_entry bigint NOT NULL);
    INSERT INTO vitakyc.counting (next_entry) VALUES (0);

    """

  private static let lists = """
    -- Every version of every list of people. Only the log says which are in force.
    CREATE TABLE vitakyc.list_versions (
      version text COLLATE "C" PRIMARY KEY,
      master_key text NOT NULL,
      wrapped_key bytea NOT NULL,
      -- When this content was last given to import, be it unchanged. It only tells a list's age.
      offered_at timestamptz NOT NULL DEFAULT now());

    CREATE TABLE vitakyc.list_pieces (
      version text COLLATE "C",
      position bigint,
      bytes bytea NOT NULL,
      PRIMARY KEY (version, position));
    ALTER TABLE vitakyc.list_pieces ALTER bytes SET STORAGE EXTERNAL;

    """

  private static func uploads(in tablespace: String) -> String {
    let partitions = (0..<16).map {
      "CREATE TABLE vitakyc.evidence_\($0) PARTITION OF vitakyc.evidence"
        + " FOR VALUES WITH (MODULUS 16, REMAINDER \($0)) \(tablespace);\n"
    }
    return """
      -- Bytes from received up to staged are not acknowledged yet. Only the holder of the fence may write.
      CREATE TABLE vitakyc.uploads (
        id text COLLATE "C" PRIMARY KEY,
        session text COLLATE "C" NOT NULL,
        length bigint NOT NULL,
        received bigint NOT NULL DEFAULT 0,
        staged bigint NOT NULL DEFAULT 0,
        fence bigint NOT NULL DEFAULT 0,
        -- When the sweep removes it, with its bytes: null once it is evidence.
        remove_at timestamptz,
        discarded boolean NOT NULL DEFAULT false) WITH (fillfactor = 80);
      CREATE INDEX ON vitakyc.uploads (session);
      CREATE INDEX ON vitakyc.uploads (remove_at) WHERE remove_at IS NOT NULL;

      -- Ciphertext does not compress, so PostgreSQL is told not to try.
      CREATE TABLE vitakyc.evidence (
        upload text COLLATE "C",
        position bigint,
        bytes bytea NOT NULL,
        PRIMARY KEY (upload, position)) PARTITION BY HASH (upload);
      ALTER TABLE vitakyc.evidence ALTER bytes SET STORAGE EXTERNAL;
      \(partitions.joined())
      """
  }

  private static func refusing(_ changes: String, on tables: String...) -> String {
    tables.map {
      "CREATE TRIGGER write_once BEFORE \(changes) ON vitakyc.\($0)"
        + " FOR EACH STATEMENT EXECUTE FUNCTION vitakyc.refuse_change();"
    }.joined(separator: "\n")
  }
}
