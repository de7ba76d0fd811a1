// Fills src/generated/: the protocol's readers and writers with their types, and pbf itself, so that
// a browser can load the package with no bundler.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

import { compileRaw } from 'pbf/compile';

import { readSchema } from './schema.js';

const SCALAR_TYPES = { bool: 'boolean', bytes: 'Uint8Array', string: 'string' };
const PBF_FILES = { 'index.js': 'pbf.js', 'index.d.ts': 'pbf.d.ts', LICENSE: 'pbf-licence.txt' };

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

function declareEnum({ name, values }, prefix = '') {
    const members = Object.keys(values).map((key) => `${key}: number`);
    return `export const ${prefix}${name}: { ${members.join('; ')} };`;
}

/** A field that is neither repeated nor a scalar outside a oneof may be absent. */
function declareField(field, messageNames) {
    const isMessage = messageNames.has(field.type);
    const type = isMessage ? field.type : (SCALAR_TYPES[field.type] ?? 'number');
    if (field.repeated) return `${field.name}: ${type}[]`;
    const mayBeAbsent = isMessage || field.oneof || field.type === 'bytes';
    return `${field.name}${mayBeAbsent ? '?' : ''}: ${type}`;
}

function declareMessage({ name, fields, enums }, messageNames) {
    const oneofs = new Set(fields.flatMap((field) => field.oneof ?? []));
    const members = [
        ...fields.map((field) => declareField(field, messageNames)),
        ...[...oneofs].map((oneof) => `${oneof}?: string`),
    ];
    return [
        `export interface ${name} { ${members.join('; ')} }`,
        `export function read${name}(pbf: Pbf, end?: number): ${name};`,
        `export function write${name}(message: ${name}, pbf: Pbf): void;`,
        ...enums.map((nested) => declareEnum(nested, name)),
    ];
}

function declareSchema({ enums, messages }) {
    const messageNames = new Set(messages.map((message) => message.name));
    return [
        "import Pbf from './pbf.js';",
        ...enums.map((each) => declareEnum(each)),
        ...messages.flatMap((message) => declareMessage(message, messageNames)),
    ].join('\n');
}

const schema = readSchema('sync.proto');
mkdirSync(beside('src/generated'), { recursive: true });
writeFileSync(beside('src/generated/protocol.d.ts'), declareSchema(schema));
writeFileSync(beside('src/generated/protocol.js'), compileRaw(schema));
for (const [from, to] of Object.entries(PBF_FILES))
    copyFileSync(beside(`node_modules/pbf/${from}`), beside(`src/generated/${to}`));

// tsc writes the rest of types/, which refers to these.
mkdirSync(beside('types/generated'), { recursive: true });
for (const name of ['protocol.d.ts', 'pbf.d.ts'])
    copyFileSync(beside(`src/generated/${name}`), beside(`types/generated/${name}`));
