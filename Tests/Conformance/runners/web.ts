// The Web SDK's runner: its own transport and storage, in a page that the harness drives.
import { browser } from "../../../Sources/Web/browser/platform";
import { runner } from "./commands";

const notices: object[] = [];
const answer = runner(
  () => browser,
  (notice) => notices.push(notice),
);
Object.assign(window, { answer, notices });
