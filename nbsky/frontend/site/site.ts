// The script of every page of a site. teaching/site/pages.py writes the elements that it reads.

import { SETTLING } from "../platform/host";
import type * as Formulas from "../ui/formulas";
import type { Exercise } from "../widgets/exercise/exercise";
import { placeOfPage } from "../work/places";
import { attempt } from "../work/storage";
import type { Listed } from "./answers";
import { type Checkup, offerCheckup } from "./checkup";
import { Desks } from "./desks";
import { loadScript, showWidgets, type Widgets } from "./host";
import { Progress } from "./progress";
import { gather, isRelay, relay } from "./relay";
import { Course } from "./scorm";
import { Sharing } from "./sharing";

interface Page extends Widgets {
  /** The site's id, its folder's name and its title. */
  site: Record<"id" | "name" | "title", string>;
  /** All the site's exercises, and its other pages that keep answers. */
  exercises: Listed[];
  pages: string[];
  /** Only the index has it. */
  checkup?: Checkup;
  /** The address of the bundle that typesets, if the page has a formula. */
  formulas?: string;
  /** In a package for a learning platform, what tells this lesson from the others. */
  scorm?: string;
}

const page: Page = JSON.parse(document.getElementById("nbsky-site")!.textContent);
const isOnDisk = location.protocol === "file:";
const folder = location.pathname.replace(/[^/]*$/, "");
const released = `site:${isOnDisk ? encodeURIComponent(page.site.name) : folder}`;
const course = page.scorm ? new Course(`${page.site.id}-${page.scorm}`, page.exercises) : undefined;
const desks = new Desks(course?.place ?? placeOfPage(page.site.id, folder, released));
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

function followWork() {
  const { checkup, exercises, pages } = page;
  const counted = exercises.filter(({ id }) => checkup || id in page.models);
  const progress = new Progress(desks, page.site.title, exercises, counted);
  const section = document.getElementById("hand-in");
  let desk = desks.register.current;
  const refresh = () => {
    if (desk !== desks.register.current) {
      // Editors hold the last student's code, in their undo history too.
      desk = desks.register.current;
      if (Object.keys(page.models).length) return location.reload();
      section?.querySelector("form")!.replaceWith(progress.handIn());
    }
    progress.show();
    sharing?.show();
    if (checkup) void progress.markAll(page.engine);
  };
  const onNews = () => {
    refresh();
    dispatchEvent(new Event(SETTLING));
  };
  const tell = isOnDisk ? gather(desks, pages, onNews) : () => {};
  const onChange = () => {
    tell();
    onNews();
  };
  const sharing = checkup && section ? new Sharing(progress, onChange) : undefined;
  section?.append(...(sharing?.elements ?? []));
  // The Back button may bring a page back as it was left, and another tab may be at work.
  for (const type of ["pageshow", "storage", "focus"]) addEventListener(type, refresh);
  if (course) addEventListener(SETTLING, () => progress.show());
  refresh();
  return progress;
}

async function start() {
  document.getElementById("no-scripts")!.remove();
  offerThemes();
  if (course) document.querySelector("header")!.append(course.notice);
  const formulas = [...document.querySelectorAll(".math")];
  if (page.formulas) void loadScript<typeof Formulas>(page.formulas).then(({ typeset }) => typeset(formulas));
  if (page.checkup) offerCheckup(document.getElementById("checkup")!, page.checkup);
  const progress = followWork();
  const widgets = await showWidgets(page, { place: desks.placeOf(), handIn: () => progress.handIn() });
  for (const [at, { id }] of page.exercises.filter(({ id }) => widgets.has(id)).entries()) {
    const exercise = widgets.get(id) as unknown as Exercise;
    exercise.state.follow(["_verdict"], () => progress.show());
    const [{ root }] = exercise.views;
    root.id = `exercise-${at + 1}`;
    if (location.hash === `#${root.id}`) requestAnimationFrame(() => root.scrollIntoView());
  }
}

// Before the first paint, so that a dark page does not flash.
dataset.theme = attempt(() => localStorage.getItem("nbsky-theme")) ?? "";
if (isRelay) relay(desks);
else addEventListener("DOMContentLoaded", start);
