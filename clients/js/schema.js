// Reads the project's .proto files, for pbf to compile.
import { fileURLToPath } from 'node:url';

import resolveSchema from 'resolve-protobuf-schema';

const withoutRepeats = (items) => [...new Map(items.map((item) => [item.name, item])).values()];

export function readSchema(name) {
    const schema = resolveSchema.sync(
        fileURLToPath(new URL(`../../proto/schema/${name}`, import.meta.url)),
    );
    // A file that is imported along two paths has been read twice.
    return {
        ...schema,
        enums: withoutRepeats(schema.enums),
        messages: withoutRepeats(schema.messages),
    };
}
