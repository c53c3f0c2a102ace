// Lists the keys that this page has.

import { BASE, make, showDialog } from "./dom.js";
import { describedKeys } from "./keys.js";

const IN_LISTS = [
  { key: "↑ ↓", description: "Move through a list" },
  { key: "Enter", description: "Open the chosen item" },
  { key: "Esc", description: "Leave the search box, or close what is open" },
];

/**
 * @param {string} heading
 * @param {{ key: string, description: string }[]} keys
 */
function section(heading, keys) {
  const rows = keys.flatMap(({ key, description }) => [make("dt", {}, make("kbd", {}, key)), make("dd", {}, description)]);
  return keys.length > 0 ? [make("h3", { className: "caption" }, heading), make("dl", {}, ...rows)] : [];
}

export function openHelp() {
  const keys = describedKeys();
  const close = () => dialog.close();
  const content = make(
    "div",
    {},
    make("div", { className: "heading" }, make("h2", {}, "Keys"), make("button", { className: "plain", onclick: close }, "Close")),
    ...section("Everywhere", [...keys.filter((key) => key.isEverywhere), ...IN_LISTS]),
    ...section("On this page", keys.filter((key) => !key.isEverywhere)),
    make("p", {}, make("a", { href: `${BASE}/#syntax`, onclick: close }, "Search syntax")),
  );
  const dialog = make("dialog", { id: "keys-help", ariaLabel: "Keys" }, content);
  showDialog(dialog);
}
