// "Check this computer", on a site's index: runs the known answers, and writes a report to copy.

import type * as Engine from "../engine";
import type { Finding } from "../hosts/known-answers";
import { copyBox } from "../ui/copy-box";
import { button, div, element } from "../platform/dom";
import { attempt } from "../work/storage";
import { load, loadEngine } from "./host";

/** What teaching/site/pages.py writes: nbsky's version, and the addresses of the engine and the known answers. */
export type Checkup = Record<"version" | "engine" | "answers", string>;

function keepsWork(): Finding {
  const name = "Keeping work in this browser";
  const key = "nbsky-check";
  const isKept = attempt(() => (localStorage.setItem(key, key), localStorage.removeItem(key), true));
  const advice = "Allow this site to store data, or open it in a tab of its own. Until then, download your work.";
  return isKept ? { name } : { name, fault: "the page may not use the browser's storage.", advice };
}

function report(findings: Finding[], facts: Record<string, string>) {
  const lines = findings.map(({ name, fault }) => (fault ? `FAILED  ${name}: ${fault}` : `ok      ${name}`));
  return [...Object.entries(facts).map(([name, value]) => `${name}: ${value}`), "", ...lines, ""].join("\n");
}

function summary(findings: Finding[]) {
  const failed = findings.filter(({ fault }) => fault);
  const verdict = failed.length
    ? `${failed.length} of ${findings.length} checks failed.`
    : `\u2713 All ${findings.length} checks passed. This computer draws and marks rightly.`;
  const faults = failed.map(({ name, fault }) => element("li", {}, element("b", {}, `${name}: `), fault!));
  const advice = [...new Set(failed.map((each) => each.advice!))].map((text) => element("p", {}, text));
  const heading = element("strong", { className: failed.length ? "failed" : "passed" }, verdict);
  return [heading, ...(failed.length ? [element("ul", {}, ...faults), ...advice] : [])];
}

export function offerCheckup(section: HTMLElement, checkup: Checkup) {
  const [said, result] = [element("div", { role: "status" }), div("")];
  const run = async () => {
    const began = performance.now();
    const findings: Finding[] = [];
    let engine: typeof Engine | undefined;
    start.disabled = true;
    result.replaceChildren();
    said.textContent = "Checking\u2026";
    try {
      engine = await loadEngine(checkup.engine);
      for await (const finding of engine.checkComputer(await load(checkup.answers))) {
        result.textContent = `${findings.push(finding)}: ${finding.name}`;
      }
    } catch (error) {
      const advice = "nbsky needs Safari 16.4, Chrome or Edge 111, Firefox 128, or a later one.";
      findings.push({ name: "Starting nbsky", fault: (error as Error).message, advice });
    }
    findings.push(keepsWork());
    const facts = {
      nbsky: checkup.version,
      browser: navigator.userAgent,
      renderer: engine?.rendererName() ?? "unknown",
      took: `${((performance.now() - began) / 1000).toFixed(1)} s`,
    };
    said.replaceChildren(...summary(findings));
    result.replaceChildren(copyBox(report(findings, facts), "The report"));
    start.disabled = false;
  };
  const start = button("Check this computer", run);
  section.append(start, said, result);
}
