// Writes src/generated: the API's types from api/openapi.json, and the importer's messages from its messages.yaml.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { convertObj } from 'swagger2openapi';
import { parse } from 'yaml';

const swagger = JSON.parse(readFileSync('../api/openapi.json', 'utf8'));

const definitionOf = (schema) => swagger.definitions[schema.$ref?.split('/').at(-1)];

// A response always includes every field, except nested messages, timestamps and optional scalars that are not set.
// The OpenAPI document does not say so. Mark the other fields as required, so that their types are not optional.
const visited = new Set();
function markRequiredFields(schema) {
  const message = definitionOf(schema.items ?? schema) ?? schema;
  if (!message.properties || visited.has(message)) return;
  visited.add(message);
  const fields = Object.entries(message.properties);
  const isAlwaysPresent = (field) =>
    !field['x-nullable'] && field.format !== 'date-time' && definitionOf(field)?.type !== 'object';
  message.required = fields.filter(([, field]) => isAlwaysPresent(field)).map(([name]) => name);
  if (message.required.length === 0) delete message.required;
  for (const [, field] of fields) {
    delete field['x-nullable'];
    markRequiredFields(field);
  }
}
for (const operation of Object.values(swagger.paths).flatMap(Object.values)) {
  for (const response of Object.values(operation.responses)) markRequiredFields(response.schema);
}

const { openapi } = await convertObj(swagger, { patch: true, refSiblings: 'remove' });
const types = await openapiTS(openapi, { defaultNonNullable: false, rootTypes: true, rootTypesNoSchemaPrefix: true });
const messages = parse(readFileSync('../internal/files/intake/messages.yaml', 'utf8'));
// A message's other texts are for the command line and the error workbook.
const problems = Object.fromEntries(Object.entries(messages).map(([code, { en, zh }]) => [code, { en, zh }]));

mkdirSync('src/generated', { recursive: true });
writeFileSync('src/generated/api.ts', astToString(types));
writeFileSync(
  'src/generated/problems.ts',
  `export const importerMessages: Record<string, { en: string; zh?: string }> = ${JSON.stringify(problems, null, 2)};\n`,
);
