// Writes src/generated: the API's types from api/openapi.v3.json, and the importer's messages from its messages.yaml.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { parse } from 'yaml';

const openapi = JSON.parse(readFileSync('../api/openapi.v3.json', 'utf8'));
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
