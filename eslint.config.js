import js from '@eslint/js';
import vueI18n from '@intlify/eslint-plugin-vue-i18n';
import importX from 'eslint-plugin-import-x';
import vue from 'eslint-plugin-vue';
import { defineConfig } from 'eslint/config';
import { builtinModules } from 'node:module';
import ts from 'typescript-eslint';

/** Each layer, and the other layers it may import. */
const LAYERS = {
  'app/renderer': ['app/api'],
  'app/preload': ['app/api'],
  'app/main': ['app/api', 'app/engine', 'app/simulator'],
  'app/cli': ['app/api', 'app/engine', 'app/simulator'],
  'app/engine': ['app/api', 'app/formats', 'firmware/protocol'],
  'app/simulator': ['app/formats', 'firmware/core', 'firmware/protocol'],
  'app/api': [],
  'app/formats': [],
  'firmware/conformance': ['firmware/core', 'firmware/protocol'],
  'firmware/core': ['firmware/protocol'],
  'firmware/protocol': [],
};
const zones = Object.entries(LAYERS).map(([layer, allowed]) => ({
  target: layer,
  from: [...Object.keys(LAYERS), 'e2e', 'scripts'].filter((other) => ![layer, ...allowed].includes(other)),
  message: `${layer} may import ${allowed.join(', ') || 'no other layer'}.`,
}));

const NODE = ['node:*', ...builtinModules.map((name) => `/${name}`)];
const TESTS = ['**/*.test.ts', 'e2e/**'];
const forbid = (files, group) => ({
  files,
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group }] }] },
});

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results', 'playwright-report', 'firmware/esp32'] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  vue.configs['flat/recommended'],
  vue.configs['no-layout-rules'],
  {
    plugins: { 'import-x': importX },
    languageOptions: {
      parserOptions: { projectService: true, parser: ts.parser, extraFileExtensions: ['.vue'] },
    },
    settings: { 'import-x/resolver-next': [importX.createNodeResolver()] },
    rules: {
      'no-undef': 'off', // The type checker knows each runtime's globals.
      eqeqeq: 'error',
      'import-x/no-restricted-paths': ['error', { zones }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['**/*.vue'],
    plugins: { '@intlify/vue-i18n': vueI18n },
    rules: {
      'vue/no-restricted-syntax': [
        'error',
        {
          selector:
            'VElement[name!=option] > VStartTag > VAttribute[key.argument.name=disabled] Identifier[name=busy]',
          message:
            'A disabled control loses the focus. While busy, use aria-disabled, or readonly on a field.',
        },
      ],
      '@intlify/vue-i18n/no-raw-text': [
        'error',
        {
          ignorePattern: '^[^A-Za-z]+$',
          attributes: { '/.+/': ['title', 'aria-label', 'placeholder', 'alt'] },
        },
      ],
    },
  },
  forbid(['app/engine/**', 'app/simulator/**', 'app/cli/**', 'app/formats/**'], ['/electron', '/vue']),
  forbid(['app/renderer/**', 'app/api/**', 'firmware/**'], ['/electron', ...NODE]),
  {
    // The compiler cannot see into .vue files from here; vue-tsc checks them.
    files: [...TESTS, '**/*.js', '**/*.vue', 'app/renderer/main.ts'],
    extends: [ts.configs.disableTypeChecked],
  },
  {
    files: [...TESTS, '**/*.js'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'fc.assert gives a promise. Await it, or the test cannot fail.',
        },
      ],
    },
  },
);
