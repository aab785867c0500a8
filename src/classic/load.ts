export { loadClassicModel } from './load-model.js';
export { loadClassicProperties } from './load-properties.js';
