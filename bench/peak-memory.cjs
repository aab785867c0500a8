// Preloaded into a measured process: leaves its peak resident memory in the working folder.
process.on('exit', () => require('node:fs').writeFileSync('peak-kilobytes', String(process.resourceUsage().maxRSS)));
