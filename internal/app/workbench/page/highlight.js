// Colours for source text. They are only for the eye: the server's parser decides what the text means.

import { make } from "./dom.js";

const TOKENS =
  /(?<comment>;.*)|(?<string>"[^"]*"?)|(?<=\()(?<head>[^\s()";]+)|(?<option>:[^\s()";]+)|(?<number>-?\d[\d.e+-]*(?![^\s()]))|(?<band>I_\w+)|[^\s()";]+|[\s()]+/g;

/** Returns coloured text, in which the tokens of a fault are marked.
 * @param {string} source @param {{ start: number, end: number } | null} fault @returns {HTMLElement[]} */
export function highlight(source, fault = null) {
  return [...source.matchAll(TOKENS)].map((match) => {
    const kind = Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0] ?? "";
    const span = make("span", { className: kind }, match[0]);
    if (fault && match.index < fault.end && fault.start < match.index + match[0].length) span.classList.add("fault");
    return span;
  });
}
