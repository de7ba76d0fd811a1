// Paths are from the top of the checkout, so that the tests are linted too.
import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['page/src/generated/'] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
        },
    },
    { files: ['page/src/**'], languageOptions: { globals: globals.browser } },
    { files: ['page/*.js', 'tests/web/**'], languageOptions: { globals: globals.node } },
];
