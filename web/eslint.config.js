import js from '@eslint/js';
import boundaries from 'eslint-plugin-boundaries';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

// The folders of src, from top to bottom. A folder may import only the folders after it in this list.
// Each folder inside features is separate, so one feature cannot import another.
const layers = ['shell', 'features', 'domain', 'ui', 'i18n', 'api', 'lib', 'generated', 'styles'];

const importDirection = {
  files: ['src/**/*.{js,jsx,ts,tsx}'],
  plugins: { boundaries },
  settings: {
    'import/resolver': { node: { extensions: ['.ts', '.tsx', '.js', '.jsx'] } },
    'boundaries/root-path': import.meta.dirname,
    'boundaries/files': [{ category: 'entry-point', pattern: 'src/main.tsx' }],
    'boundaries/elements': layers.map((type) => ({
      type,
      pattern: type === 'features' ? 'src/features/*' : `src/${type}`,
      partialMatch: false,
    })),
  },
  rules: {
    'boundaries/dependencies': [
      'error',
      {
        default: 'disallow',
        message: `Imports must point one way (${layers.join(' > ')}), and features may not import each other. Move shared code down.`,
        policies: [
          { from: { file: { categories: 'entry-point' } }, allow: { to: { element: { type: layers } } } },
          ...layers.slice(0, -1).map((type, i) => ({
            from: { element: { type } },
            allow: { to: { element: { type: layers.slice(i + 1) } } },
          })),
        ],
      },
    ],
    // Without these two, a file outside the listed folders would escape the rule above.
    'boundaries/no-unknown-files': 'error',
    'boundaries/no-unknown-dependencies': 'error',
  },
};

export default defineConfig(
  globalIgnores(['static', 'src/generated', 'test-results']),
  js.configs.recommended,
  importDirection,
  { files: ['src/**'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
);
