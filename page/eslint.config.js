// Paths are from the top of the checkout, so that the tests are linted too.
import js from '@eslint/js';
import globals from 'globals';

export default [
    { ignores: ['page/src/sightline', 'clients/js/src/generated/', 'clients/js/types/'] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
        },
    },
    { files: ['page/*/**', 'clients/js/src/**'], languageOptions: { globals: globals.browser } },
    {
        files: ['page/*.js', 'clients/js/*.js', 'clients/js/examples/**', 'tests/web/**'],
        languageOptions: { globals: globals.node },
    },
];
