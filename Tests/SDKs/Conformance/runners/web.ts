// The Web SDK's runner: its own transport and storage, in a page that the harness drives.
import { browser } from "../../../../Sources/Clients/Web/browser/platform";
import { Client, type Clock } from "../../../../Sources/Clients/Web/core";
import { runner } from "./commands";

const notices: object[] = [];
const answer = runner(
  (options, { speed }) => {
    const after: Clock["after"] = (delay, action) => browser.clock.after(delay / speed, action);
    return Client.configure(options, { ...browser, clock: { ...browser.clock, after } });
  },
  (notice) => notices.push(notice),
);
Object.assign(window, { answer, notices });
