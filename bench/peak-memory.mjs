// Preloaded into a measured process: leaves its peak resident memory in the working folder.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

// On Linux, maxRSS starts from that of the process which began this one.
const STATUS = '/proc/self/status';
const peak = () =>
  existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, 'utf8'))[1] : process.resourceUsage().maxRSS;

process.on('exit', () => writeFileSync('peak-kilobytes', String(peak())));
