// Writes the wire protocol's numbers for the core and for the wrapper.
// Usage: node scripts/generate-protocol.js [--check]
import { readFileSync, writeFileSync } from 'node:fs';
import { readProtocol } from './protocol-definition.js';
import { fail, root } from './toolchain.js';

const BANNER =
  '// Made by scripts/generate-protocol.js from native/wire/protocol.txt. Do not edit.';

const { choices, flags, ops } = readProtocol();
const kinds = [...new Set(ops.map(({ kind }) => kind))];

/** @type {{ name: string, members: string[], isFlags: boolean }[]} */
const enums = [
  { name: 'Op', members: ops.map(({ name }) => name), isFlags: false },
  ...[...choices].map(([name, members]) => ({
    name,
    members: [...members.keys()],
    isFlags: false,
  })),
  ...[...flags].map(([name, members]) => ({ name, members, isFlags: true })),
];

/** @param {string} name */
const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const cppEnums = [...enums, { name: 'OpKind', members: kinds, isFlags: false }].map(
  ({ name, members, isFlags }) => {
    const lines = members.map((member, i) => `  ${snakeCase(member)} = ${isFlags ? 1 << i : i},\n`);
    return `enum ${isFlags ? '' : 'class '}${name} : uint8_t {\n${lines.join('')}};\n`;
  },
);
const cpp = `${BANNER}
// clang-format off
#pragma once

#include <array>
#include <cstdint>

namespace rockchuck::wire {

${cppEnums.join('\n')}
// By Op.
inline constexpr std::array<OpKind, ${ops.length}> kOpKinds = {
${ops.map(({ name, kind }) => `  OpKind::${kind}, // ${snakeCase(name)}\n`).join('')}};

} // namespace rockchuck::wire
`;

const tsEnums = enums.map(({ name, members, isFlags }) => {
  const lines = members.map((member, i) => `  ${member}: ${isFlags ? 1 << i : i},\n`);
  return `export const ${name} = {\n${lines.join('')}} as const;\n`;
});
const ts = `${BANNER}\n\n${tsEnums.join('\n')}`;

for (const [name, text] of Object.entries({
  'native/wire/protocol.generated.h': cpp,
  'lib/wire/protocol.generated.ts': ts,
})) {
  const path = `${root}/${name}`;
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (readFileSync(path, 'utf8') !== text)
    fail(`${name} is stale. Run scripts/generate-protocol.js.`);
}
