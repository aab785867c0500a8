import type { Role } from '../options.js';

/** How a tool writes its exports. The patterns are matched against headers as `keyOf` writes them. */
export interface Tool {
  readonly name: string;
  /** A file is this tool's if each of these matches a header, or one of the marks that `marksOf` gives. */
  readonly signs: readonly RegExp[];
  /** Of several columns that fit a role for one column, the one with the earliest pattern has it, and of those the fullest. */
  readonly columns?: readonly (readonly [RegExp, Role])[];
  /** Its atoms are labels: `go-left` is a name and no subtraction. A row that has no length is an event. */
  readonly hasLabels?: boolean;
  /** Rows without a time are usual, and so are columns that cannot be states. */
  readonly isRagged?: boolean;
  /** It writes truth values as words, so 0 and 1 are numbers. */
  readonly hasNumbers?: boolean;
  /** Brackets hold subscripts, and a constant may stand in the first row only. */
  readonly isSystemDynamics?: boolean;
  /** Parameters stand between the trace and the time, and the other headers are code. */
  readonly hasReporters?: boolean;
  /** States that stand before the column of agents are the model's, and take no argument. */
  readonly hasModelStates?: boolean;
  /** Its headers may hold any sign, and are names all the same. */
  readonly hasFreeNames?: boolean;
  /** Its times are seconds from the start of 1970. */
  readonly hasUnixTimes?: boolean;
  /** Each row of its table has a start and an end. */
  readonly hasTiers?: boolean;
}

export const CASE_HEADER = /^case(id|no|number|key|name|conceptname)?$/;
export const ACTIVITY_HEADER = /^((activity|task)(name|label|type|id|en)?|conceptname)$/;

export const SYSTEM_DYNAMICS: Tool = {
  name: 'Vensim, Stella or PySD',
  signs: [/^(finaltime|saveper)$/],
  // Older versions of PySD leave the header of the times empty.
  columns: [
    [/^(time|t)$/, 'time'],
    [/^$/, 'time'],
  ],
  hasNumbers: true,
  isSystemDynamics: true,
  hasFreeNames: true,
};

export const BIDS: Tool = {
  name: 'BIDS',
  signs: [/^onset$/, /^duration$/, /^(trialtype|<events file>|<no atom or time>)$/],
  columns: [
    [/^onset$/, 'start'],
    [/^duration$/, 'duration'],
    [/^trialtype$/, 'atom'],
    [/^(atom|event(type|name)?|label)$/, 'atom'],
    [/^(condition|stimtype)$/, 'atom'],
    [/^value$/, 'atom'],
    [/^(offset|end|stop|time|timestamp)$/, 'ignore'],
  ],
  hasLabels: true,
  isRagged: true,
};

const TOOLS: readonly Tool[] = [
  {
    name: 'BehaviorSpace',
    signs: [/^<run number>$/],
    columns: [
      [/^runnumber$/, 'trace'],
      [/^(step|tick)$/, 'time'],
    ],
    hasNumbers: true,
    hasReporters: true,
  },
  SYSTEM_DYNAMICS,
  {
    name: 'Mesa',
    signs: [/^step$/, /^(agentid|runid)$/, /^<no time>$/],
    columns: [
      [/^runid$/, 'trace'],
      [/^iteration$/, 'parameter'],
      [/^step$/, 'time'],
      [/^agentid$/, 'argument'],
    ],
    hasModelStates: true,
  },
  {
    name: 'BORIS',
    signs: [/^behaviou?r$/, /^(behaviou?rtype|<status>)$/],
    columns: [
      [/^observationid$/, 'trace'],
      [/^subject$/, 'argument'],
    ],
    hasLabels: true,
  },
  {
    name: 'ELAN',
    signs: [/^begintime(ss|hh|msec)/, /^endtime(ss|hh|msec)/],
    columns: [
      [/^begintimess/, 'start'],
      [/^begintime(hhmmss$|msec)/, 'start'],
      [/^endtimess/, 'end'],
      [/^endtime(hhmmss$|msec)/, 'end'],
      [/^((begintime|endtime|duration)(ss|hh|msec|pal|ntsc).*|filepath)$/, 'ignore'],
      [/^file$/, 'trace'],
    ],
    hasTiers: true,
    hasFreeNames: true,
  },
  {
    name: 'PsychoPy',
    signs: [/^(psychopyversion|expname)$/, /^(thisrowt|.+started|.+thisn)$/],
    columns: [
      [/^thisrowt$/, 'time'],
      [/.started$/, 'time'],
      [/^(time|timestamp|t)$/, 'time'],
      [/.thisn$/, 'time'],
    ],
    isRagged: true,
  },
  BIDS,
  { name: 'a process-mining tool', signs: [CASE_HEADER, ACTIVITY_HEADER], hasLabels: true },
  {
    ...diary('m-Path', [/^timestampstart$/, /^(connectionid|sentbeepid|timestampsent)$/], /^connectionid$/),
    hasUnixTimes: true,
  },
  diary('SEMA3', [/^startedts$/], /^participantid$/),
  diary('movisensXS', [/^formstarttime$/], /^participant$/),
  diary('Avicenna (Ethica)', [/^(response|record)time$/, /^(issued|sessionscheduled)time$/], /^(name|participantid)$/),
  diary('Qualtrics', [/^startdate$/, /^recordeddate$/], /^(participant(id)?|pp?id)$/),
];

/** An app for questionnaires. Its first sign is the column of times. */
function diary(name: string, signs: readonly RegExp[], participant: RegExp): Tool {
  const columns: Tool['columns'] = [
    [signs[0], 'time'],
    [/^formstartdate$/, 'date'],
    [participant, 'trace'],
  ];
  return { name, signs: [...signs, /^<no time>$/], columns, isRagged: true, hasFreeNames: true };
}

export function toolOf(keys: readonly string[]): Tool | undefined {
  return TOOLS.find(({ signs }) => signs.every((sign) => keys.some((key) => sign.test(key))));
}
