// Preloaded into a measured process: leaves its peak resident memory in the working folder.
import { writeFileSync } from 'node:fs';

process.on('exit', () => writeFileSync('peak-kilobytes', String(process.resourceUsage().maxRSS)));
