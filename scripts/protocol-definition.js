// Reads native/wire/protocol.txt, whose opening comment explains the notation.
import { readFileSync } from 'node:fs';

/**
 * A name is `number`, `flag`, `string`, `anyRequest`, `anyReply`, or a type, choice or set of flags.
 * @typedef {string | Part[] | { optional: Part } | { list: Part }} Part
 * @typedef {{ name: string, kind: string, request: Part, reply: Part }} Operation
 * @typedef {object} Protocol
 * @property {Map<string, Part>} types
 * @property {Map<string, Map<string, Part>>} choices Members are numbered in order, from 0.
 * @property {Map<string, string[]>} flags Members are bits, lowest first.
 * @property {Operation[]} ops Numbered in order, from 0.
 */

/**
 * Takes tokens up to the end, or to the parenthesis that closes the sequence.
 * @param {string[]} tokens
 * @returns {Part[]}
 */
function takeSequence(tokens) {
  /** @type {Part[]} */
  const parts = [];
  for (let token = tokens.shift(); token && token !== ')'; token = tokens.shift()) {
    if (token === '?') parts.push({ optional: parts.pop() ?? [] });
    else if (token === '*') parts.push({ list: parts.pop() ?? [] });
    else parts.push(token === '(' ? takeSequence(tokens) : token);
  }
  return parts;
}

/** @param {string} text */
function parseParts(text) {
  return takeSequence(text.replace(/\w+:/g, '').match(/\w+|\S/g) ?? []);
}

/** @returns {Protocol} */
export function readProtocol() {
  const lines = readFileSync(new URL('../native/wire/protocol.txt', import.meta.url), 'utf8')
    .replace(/^ *#.*\r?\n/gm, '')
    .replace(/\r?\n {3,}/g, ' ')
    .split(/\r?\n/)
    .filter((line) => line !== '');
  /** @type {Protocol} */
  const protocol = { types: new Map(), choices: new Map(), flags: new Map(), ops: [] };
  let group = '';
  for (const line of lines) {
    const [, keyword, name = '', body = ''] = /^(\w*) +(\w+)(?: =(.*))?$/.exec(line) ?? [];
    const [request = '', reply] = body.split('->');
    const members = protocol.choices.get(group);
    if (keyword === 'type') protocol.types.set(name, parseParts(body));
    else if (keyword === 'flags') protocol.flags.set(name, body.trim().split(' '));
    else if (keyword === 'choice' || keyword === 'ops') group = name;
    else if (keyword === '' && members) members.set(name, parseParts(body));
    else if (keyword === '' && reply !== undefined) {
      protocol.ops.push({
        name,
        kind: group,
        request: parseParts(request),
        reply: parseParts(reply),
      });
    } else throw new Error(`Cannot read this line of protocol.txt: ${line}`);
    if (keyword === 'choice') protocol.choices.set(name, new Map());
  }
  return protocol;
}
