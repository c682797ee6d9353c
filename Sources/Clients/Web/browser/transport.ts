import type { Transport } from "../core";

/** A mobile link can drop silently, so a request is aborted after this many milliseconds without progress. */
const stallTimeout = 40_000;

/** XMLHttpRequest, because fetch cannot tell how much of an upload has left. */
export const transport: Transport = ({ method, url, headers, body, onProgress }) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    let timer = 0;
    const watch = () => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(), stallTimeout);
    };
    request.open(method, url);
    request.responseType = "arraybuffer";
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.onprogress = watch;
    request.upload.onprogress = ({ loaded }) => {
      watch();
      onProgress?.(loaded);
    };
    request.onloadend = () => {
      clearTimeout(timer);
      if (request.status === 0) return reject(new Error("The network failed."));
      const fields = request
        .getAllResponseHeaders()
        .split("\r\n")
        .map((line) => line.split(/: (.*)/, 2));
      const named = Object.fromEntries(fields.map(([name = "", value = ""]) => [name.toLowerCase(), value]));
      resolve({ status: request.status, headers: named, body: new Uint8Array(request.response ?? []) });
    };
    watch();
    request.send(body);
  });
