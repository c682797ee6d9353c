import type { Api } from "./api";
import { KycError } from "./errors";

/** Small enough that a proxy's default limit takes it, and that a slow link shows progress. */
const pieceBytes = 256 * 1024;
const tus = { "Tus-Resumable": "1.0.0" };

export interface QueuedFile {
  /** The step's field that will name the upload. */
  field: string;
  /** Its name in storage, and its `Idempotency-Key`. */
  key: string;
  size: number;
  upload?: string;
  sent: number;
}

/**
 * Sends a file by tus, from wherever the appliance has it. No checksum is sent, since TLS guards the bytes and a
 * cut request then keeps what arrived. `onCreated` must store `file`, so that a restart resumes it too.
 */
export async function upload(
  api: Api,
  file: QueuedFile,
  bytes: Uint8Array,
  onCreated: () => Promise<void>,
  onProgress: () => void,
): Promise<void> {
  let [reached, conflicts] = [0, 0];
  const report = (sent: number) => {
    file.sent = sent;
    onProgress();
  };

  await api.retrying("uploads", async (progressed) => {
    const goOnFrom = (headers: Record<string, string>) => {
      const offset = Number(headers["upload-offset"]);
      if (!(offset >= 0))
        throw new KycError("E_UNAVAILABLE", "A proxy has removed the Upload-Offset header.");
      // A link that carries a little each time is worth trying again soon.
      if (offset > reached) progressed();
      report((reached = offset));
      return offset;
    };

    let offset = 0;
    if (file.upload) {
      offset = goOnFrom((await api.send("HEAD", `v1/uploads/${file.upload}`, { headers: tus })).headers);
    } else {
      const headers = { ...tus, "Upload-Length": String(bytes.length), "Idempotency-Key": file.key };
      file.upload = (await api.send("POST", "v1/uploads", { headers })).headers.location?.split("/").pop();
      if (!file.upload) throw new KycError("E_UNAVAILABLE", "A proxy has removed the Location header.");
      await onCreated();
    }
    while (offset < bytes.length) {
      const start = offset;
      const reply = await api
        .send("PATCH", `v1/uploads/${file.upload}`, {
          headers: {
            ...tus,
            "Upload-Offset": String(start),
            "Content-Type": "application/offset+octet-stream",
          },
          body: bytes.subarray(start, start + pieceBytes),
          onProgress: (sent) => report(start + sent),
        })
        .catch((error) => {
          // What left the phone may not have arrived.
          report(start);
          // A request that we gave up on may have gone on writing, so ask again where the upload stands.
          const isStale = error instanceof KycError && error.status === 409 && ++conflicts < 4;
          throw isStale ? new Error("The offset has moved.") : error;
        });
      offset = goOnFrom(reply.headers);
    }
  });
}
