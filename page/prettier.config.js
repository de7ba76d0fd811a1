export default { tabWidth: 4, printWidth: 100, singleQuote: true };
