// The forms of NIST's Statistical Reference Datasets for nonlinear regression, each with its two starts. The data are
// made here: the curve at `truth`, plus noise that is orthogonal to the Jacobian there, so `truth` is the exact minimum.
// For Misra1a, Chwirut2, Eckerle4, MGH09, Rat42 and Thurber it is the certified value; the others lie near theirs.
import { range } from 'd3';
import { Matrix, solve } from 'ml-matrix';
import { normals } from './support.js';

// prettier-ignore
const FORMS = [
  ['Misra1a', 'b1*(1-exp(-b2*x))', range(80, 770, 50), 0.09,
    [238.94212918, 0.00055015643181],
    [500, 0.0001], [250, 0.0005]],
  ['Misra1b', 'b1*(1-(1+b2*x/2)^(-2))', range(80, 770, 50), 0.07,
    [338, 0.00039039],
    [500, 0.0001], [300, 0.0002]],
  ['Misra1c', 'b1*(1-(1+2*b2*x)^(-0.5))', range(80, 770, 50), 0.05,
    [636.43, 0.00020814],
    [500, 0.0001], [600, 0.0002]],
  ['Misra1d', 'b1*b2*x/(1+b2*x)', range(80, 770, 50), 0.06,
    [437.37, 0.00030227],
    [500, 0.0001], [450, 0.0003]],
  ['Chwirut2', 'exp(-b1*x)/(b2+b3*x)', [0.5, 6, 1, 3, 0.5, 3, 2, 6, 1, 4, 0.75, 1.5], 3,
    [0.16657666537, 0.0051653291286, 0.012150007096],
    [0.1, 0.01, 0.02], [0.15, 0.008, 0.01]],
  ['Eckerle4', '(b1/b2)*exp(-0.5*((x-b3)/b2)^2)', [400, 410, 420, 430, ...range(436, 468, 1.5), 480, 490, 500], 0.006,
    [1.5543827178, 4.0888321754, 451.54121844],
    [1, 10, 500], [1.5, 5, 450]],
  ['MGH09', 'b1*(x^2+x*b2)/(x^2+x*b3+b4)', [4, 2, ...[1, 2, 4, 6, 8, 10, 12, 14, 16].map((n) => 1 / n)], 0.005,
    [0.19280693458, 0.19128232873, 0.12305650693, 0.13606233068],
    [25, 39, 41.5, 39], [0.25, 0.39, 0.415, 0.39]],
  ['Rat42', 'b1/(1+exp(b2-b3*x))', range(9, 80, 8), 0.9,
    [72.462237576, 2.6180768402, 0.067359200066],
    [100, 1, 0.1], [75, 2.5, 0.07]],
  ['Thurber', '(b1+b2*x+b3*x^2+b4*x^3)/(1+b5*x+b6*x^2+b7*x^3)', range(-3, 2.3, 0.15), 10,
    [1288.13968, 1491.0792535, 583.23836877, 75.416644291, 0.96629502864, 0.39797285797, 0.049727297349],
    [1000, 1000, 400, 40, 0.7, 0.3, 0.03], [1300, 1500, 500, 75, 1, 0.4, 0.05]],
  ['Lanczos2', 'b1*exp(-b2*x)+b3*exp(-b4*x)+b5*exp(-b6*x)', range(0, 1.16, 0.05), 1e-06,
    [0.096251, 1.0057, 0.86425, 3.0078, 1.5529, 5.0029],
    [1.2, 0.3, 5.6, 5.5, 6.5, 7.6], [0.5, 0.7, 3.6, 4.2, 4, 6.3]],
  ['Gauss3', 'b1*exp(-b2*x)+b3*exp(-((x-b4)^2)/b5^2)+b6*exp(-((x-b7)^2)/b8^2)', range(1, 251, 4), 2,
    [97.219, 0.010721, 100.93, 111.99, 23.591, 72.151, 148.17, 19.043],
    [94.9, 0.009, 90.1, 113, 20, 73.8, 140, 20], [96, 0.0096, 80, 110, 25, 74, 139, 25]],
  ['DanWood', 'b1*x^b2', range(1.3, 1.7, 0.07), 0.03,
    [0.76886, 3.8604],
    [1, 5], [0.7, 4]],
  ['Kirby2', '(b1+b2*x+b3*x^2)/(1+b4*x+b5*x^2)', range(10, 372, 9), 0.2,
    [1.4521, -0.13555, 0.00258, -0.001719, 2.1569e-05],
    [2, -0.1, 0.003, -0.001, 1e-05], [1.5, -0.15, 0.0025, -0.0015, 2e-05]],
  ['Hahn1', '(b1+b2*x+b3*x^2+b4*x^3)/(1+b5*x+b6*x^2+b7*x^3)', range(1, 41).map((i) => 14 + i * i / 2), 0.08,
    [1.1372, -0.13122, 0.0043269, -1.896e-06, -0.0053873, 0.0002501, -1.4485e-07],
    [10, -1, 0.05, -1e-05, -0.05, 0.001, -1e-06], [1, -0.1, 0.005, -1e-06, -0.005, 0.0001, -1e-07]],
  ['Nelson', 'b1-b2*x*exp(-b3*z)', range(32).map((i) => 2 ** (i % 7)), 0.2,
    [2.5876, 3.6806e-09, -0.059176],
    [2, 0.0001, -0.01], [2.5, 5e-09, -0.05]],
  ['MGH17', 'b1+b2*exp(-x*b4)+b3*exp(-x*b5)', range(0, 330, 10), 0.001,
    [0.37541, 1.9358, -1.4647, 0.012868, 0.022123],
    [50, 150, -100, 1, 2], [0.5, 1.5, -1, 0.01, 0.02]],
  ['MGH10', 'b1*exp(b2/(x+b3))', range(50, 130, 5), 2,
    [0.0056096, 6181.3, 345.22],
    [2, 400000, 25000], [0.02, 4000, 250]],
  ['Roszman1', 'b1-b2*x-atan(b3/(x-b4))/pi', range(25).map((i) => -464 - 7.5 * i * i), 0.003,
    [0.17428, -2.7914e-07, 1265.9, -264.47],
    [0.1, -1e-05, 1000, -100], [0.2, -5e-06, 1200, -150]],
  ['ENSO', 'b1+b2*cos(2*pi*x/12)+b3*sin(2*pi*x/12)+b5*cos(2*pi*x/b4)+b6*sin(2*pi*x/b4)+b8*cos(2*pi*x/b7)+b9*sin(2*pi*x/b7)', range(1, 169, 2), 2,
    [10.798, 2.8361, 0.29526, 45.333, -1.3138, 1.2264, 27.454, 0.58017, 1.1873],
    [11, 3, 0.5, 40, -0.7, -1.3, 25, -0.3, 1.4], [10, 3, 0.5, 44, -1.5, 0.5, 26, -0.1, 1.5]],
  ['BoxBOD', 'b1*(1-exp(-b2*x))', [1, 2, 3, 5, 7, 10], 10,
    [213.81, 0.54724],
    [1, 1], [100, 0.75]],
  ['Rat43', 'b1/((1+exp(b2-b3*x))^(1/b4))', range(1, 16), 20,
    [699.64, 5.2771, 0.75963, 1.2792],
    [100, 10, 1, 1], [700, 5, 0.75, 1.3]],
  ['Bennett5', 'b1*(b2+x)^(-1/b3)', range(7.5, 12.3, 0.15), 0.002,
    [-2354.8, 46.004, 0.94426],
    [-2000, 50, 0.8], [-1500, 45, 0.85]],
];

export const PROBLEMS = FORMS.map(([name, formula, xs, noise, truth, ...starts]) => {
  const code = formula.replace(/b(\d)/g, (_, digit) => `b[${digit - 1}]`).replaceAll('^', '**');
  const valueOf = new Function('b', 'x', 'z', `const { exp, sin, cos, atan, PI: pi } = Math; return ${code}`);
  const zs = xs.map((_, i) => [180, 225, 250, 275][i % 4]);
  const curve = (b) => xs.map((x, i) => valueOf(b, x, zs[i]));
  // Each column is scaled by its parameter, and has the fourth-order difference.
  const columns = truth.map((value, j) => {
    const [a, b, c, d] = [-2, -1, 1, 2].map((k) => curve(truth.with(j, value * (1 + k * 1e-4))));
    return xs.map((_, i) => (a[i] - 8 * b[i] + 8 * c[i] - d[i]) / 12e-4);
  });
  const [jacobian, normal] = [new Matrix(columns).transpose(), normals(1)];
  const errors = Matrix.columnVector(xs.map(() => noise * normal()));
  const residuals = errors.sub(jacobian.mmul(solve(jacobian, errors))).to1DArray();
  const sse = residuals.reduce((sum, residual) => sum + residual ** 2, 0);
  const inverse = solve(jacobian, Matrix.eye(xs.length)).to2DArray();
  const ses = inverse.map(
    (row, j) => Math.abs(truth[j]) * Math.hypot(...row) * Math.sqrt(sse / (xs.length - truth.length)),
  );
  return { name, formula, xs, zs, ys: curve(truth).map((y, i) => y + residuals[i]), curve, truth, ses, sse, starts };
});
