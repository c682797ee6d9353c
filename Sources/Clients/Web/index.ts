// The entry point of vitakyc.min.js.
import { startPage } from "./page/page";
import * as VitaKYC from "./sdk";

Object.assign(window, { VitaKYC });
const { page, tenant } = document.currentScript?.dataset ?? {};
if (page !== undefined) startPage(page, tenant);
