export { assetPath, builtPath } from './assets.js';
export { readBytes } from './read.js';
export { loadFile, readSource, readUsedFile } from './sources.js';
export { checkOutput, writeWhole } from './write.js';
