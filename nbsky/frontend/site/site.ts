// The script of every page of a site. teaching/site/pages.py writes the elements that it reads.

import type { Exercise } from "../widgets/exercise/exercise";
import { attempt } from "../work/shelves";
import { type Checkup, offerCheckup } from "./checkup";
import { showWidgets, type Widgets } from "./host";
import { type Listed, Progress } from "./progress";

interface Page extends Widgets {
  name: string;
  title: string;
  exercises: Listed[];
  /** Only the index has these: the lessons that have exercises, and what checks a computer. */
  pages?: string[];
  checkup?: Checkup;
}

const page: Page = JSON.parse(document.getElementById("nbsky-site")!.textContent);
const isOnDisk = location.protocol === "file:";
/** A USB stick's letter changes from day to day, so on a disk a site goes by its name. */
const place = `site:${isOnDisk ? encodeURIComponent(page.name) : location.pathname.replace(/[^/]*$/, "")}`;
const progress = new Progress(place, page.exercises);
const { dataset } = document.documentElement;

function offerThemes() {
  const toggle = document.getElementById("theme")!;
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  toggle.ariaPressed = String(isDark());
  toggle.onclick = () => {
    const theme = (dataset.theme = isDark() ? "light" : "dark");
    toggle.ariaPressed = String(isDark());
    attempt(() => localStorage.setItem("nbsky-theme", theme));
  };
}

function offerHandIn() {
  const section = document.getElementById("hand-in");
  if (!section) return;
  const refresh = () => {
    section.querySelector("form")!.replaceWith(progress.handIn(page.title));
    progress.show();
  };
  section.append(progress.handIn(page.title), ...(page.pages ? progress.tools(refresh) : []));
}

async function start() {
  document.getElementById("no-scripts")!.remove();
  offerThemes();
  offerHandIn();
  if (page.checkup) offerCheckup(document.getElementById("checkup")!, page.checkup);
  progress.show();
  // The Back button may bring a page back as it was left, and another tab may be at work.
  for (const type of ["pageshow", "storage"]) addEventListener(type, () => progress.show());
  if (page.pages && isOnDisk) progress.gather(page.pages);
  if (!page.engine) return;
  const widgets = await showWidgets(page, place);
  for (const [at, listed] of page.exercises.entries()) {
    const exercise = widgets.get(listed.id) as unknown as Exercise | undefined;
    if (!exercise) continue;
    listed.read = () => exercise.state.values.source;
    exercise.state.follow(["_verdict"], () => progress.show());
    const [{ root }] = exercise.views;
    root.id = `exercise-${at + 1}`;
    if (location.hash === `#${root.id}`) requestAnimationFrame(() => root.scrollIntoView());
  }
}

// Before the first paint, so that a dark page does not flash.
dataset.theme = attempt(() => localStorage.getItem("nbsky-theme")) ?? "";
if (isOnDisk && parent !== window && location.hash === "#work") progress.answerIndex();
else addEventListener("DOMContentLoaded", start);
