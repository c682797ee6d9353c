// The TypeScript core with no browser: a transport that pins, and storage in a folder.
import { createHash, X509Certificate } from "crypto";
import fs from "fs";
import https from "https";
import tls from "tls";
import { Client, KycError } from "../../../../Sources/Clients/Web/core";
import { runner } from "./commands";
import { clockAt, say, serve } from "./lines";

const sha256 = (data, encoding) => createHash("sha256").update(data).digest(encoding);

function pinnedTransport({ pins, ca_file }) {
  // Node calls this during the handshake, before it writes any of the request.
  function checkServerIdentity(host, certificate) {
    const key = new X509Certificate(certificate.raw).publicKey.export({ type: "spki", format: "der" });
    if (pins.includes(`sha256/${sha256(key, "base64")}`)) return tls.checkServerIdentity(host, certificate);
    return new KycError("E_PINNING_FAIL", "The server's key is not among the pins.");
  }
  // A resumed session would skip that check.
  const agent = new https.Agent({ keepAlive: true, maxCachedSessions: 0, ca: fs.readFileSync(ca_file) });
  return ({ method, url, headers, body }) =>
    new Promise((resolve, reject) => {
      const options = { method, headers, agent, checkServerIdentity, family: 4, timeout: 40000 };
      const request = https.request(url, options, (reply) => {
        const pieces = [];
        reply.on("data", (piece) => pieces.push(piece)).on("error", reject);
        reply.on("end", () =>
          resolve({ status: reply.statusCode, headers: reply.headers, body: Buffer.concat(pieces) }),
        );
      });
      request.on("error", reject).on("timeout", () => request.destroy(new Error("stalled")));
      request.end(body);
    });
}

function folderStorage(folder) {
  return {
    get: async (name) =>
      fs.existsSync(`${folder}/${name}`) ? fs.readFileSync(`${folder}/${name}`) : undefined,
    async set(name, value) {
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(`${folder}/.new`, value);
      fs.renameSync(`${folder}/.new`, `${folder}/${name}`);
    },
    delete: async (name) => fs.rmSync(`${folder}/${name}`, { force: true }),
    clear: async () => fs.rmSync(folder, { recursive: true, force: true }),
  };
}

const configure = (options, settings) =>
  Client.configure(options, {
    name: "node",
    isRooted: settings.rooted,
    transport: pinnedTransport(settings),
    storage: (compartment) => folderStorage(`${settings.storage_dir}/${sha256(compartment, "hex")}`),
    clock: clockAt(settings.speed),
  });
serve(runner(configure, say));
