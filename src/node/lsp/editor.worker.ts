// Checks a large model thoroughly, while the server goes on answering.
import { parentPort } from 'node:worker_threads';
import { LanguageService } from '../../library/language-service.js';
import type { Request } from './checker.js';
import { Disk } from './disk.js';

const disk = new Disk();
let request: Request;
const service = new LanguageService({
  read: (name) => request.texts.get(name) ?? disk.read(name),
  list: () => request.listed,
});

parentPort?.on('message', (next: Request) => {
  request = next;
  parentPort?.postMessage(service.check(request.file).problems);
});
