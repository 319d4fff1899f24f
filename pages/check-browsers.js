// Fails if a built page names an API or a CSS property that the oldest browser we serve lacks.
// It goes by names, so it passes a method whose name some older interface has too.

import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const SAFARI = 15.4;
const BUILT = "../functions/web/built";
const HARMLESS = new Set([
  // A browser that ignores these shows the same page.
  "text-wrap:",
  "hyphenate-limit-chars:",
  "overscroll-behavior:",
  "content-visibility:",
  "contain-intrinsic-size:",
  // Signals use this only as a key, and the next is a function of ours.
  "Symbol.dispose",
  ".number(",
]);

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** Old names for old things, and other browsers' own names, are no concern. */
function cameLater({ __compat }) {
  const versions = [__compat?.support.safari_ios ?? []].flat().map((one) => one.version_added);
  const numbers = versions.map((version) => Number.parseFloat(String(version).replace("≤", "")));
  return numbers.some((n) => n > SAFARI) && !numbers.some((n) => n <= SAFARI);
}

const [newer, older] = [new Set(), new Set()];
for (const [name, feature] of Object.entries({ ...api, ...javascript.builtins })) {
  if (cameLater(feature)) newer.add(`new ${name}`).add(`${name}(`);
  for (const [key, member] of Object.entries(feature)) {
    const bare = key.replace(/_static$/, "");
    if (cameLater(member)) newer.add(`${name}.${bare}`).add(`.${bare}(`);
    else older.add(`.${bare}(`);
  }
}
for (const [name, property] of Object.entries(css.properties)) {
  if (cameLater(property)) newer.add(`${name}:`);
}

const USES = {
  js: [/new [A-Z]\w+/g, /(?<![.\w])\w+\(/g, /\.\w{3,}\(/g, /\b[A-Z]\w+\.\w+/g],
  css: [/(?<=[{;])[a-z-]+:/g],
};
for (const file of readdirSync(BUILT)) {
  const text = readFileSync(`${BUILT}/${file}`, "utf8");
  const used = new Set(USES[file.split(".").at(-1)].flatMap((use) => text.match(use) ?? []));
  const lacking = [...used].filter(
    (use) => newer.has(use) && !older.has(use) && !HARMLESS.has(use),
  );
  if (lacking.length) {
    console.error(`${file} needs more than Safari ${SAFARI}: ${lacking.join(" ")}`);
    process.exitCode = 1;
  }
}
