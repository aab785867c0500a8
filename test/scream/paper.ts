/** The paper's examples, with its line breaks, indentation and full stops. */
export const DECLARATIONS = `c morning {} 
c afternoon {} 
c noon {} 
c eats {ID1 ID2} 
`;

export const SPREADING = 'sa noon {eats 0.2} \n';

export const BREAKFASTS = ` S Breakfasts {ID} { 
Eats-meal {{ID} 1.0} 
Breakfast-time {{} 1.0} 
 morning {{} 1.0}  
 afternoon {{} -10.0} 

 } {ii 1.0} 
`;

export const QUANTITIES = `XQ Eats-meal {ID1} {eats {{ID1 ID2} 1.0}} {ii 2} 
XQ Breakfast-time {} {Breakfasts {{ID} 1.0} } {ii .5}. 
`;

export const CLOWN = 'cee clown 2  fear 0.6 0.7  anger 1.5 0.9 \n';

export const MOVE_TO = `S Curr-cmd-move-to {LOC} { 
    rcv-move-command {{LOC} 1.0} 
    Curr-cmd-move-to {{LOC} 1.0} 
    self-at {{LOC} -5.0} 
    Task-some-other-loc-cmd {{LOC} -10.0}  }. 
`;

export const EVERY_EXAMPLE = DECLARATIONS + SPREADING + BREAKFASTS + QUANTITIES + CLOWN + MOVE_TO;
