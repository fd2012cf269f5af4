/** To three decimals, as reports give shares and scores. */
export function rounded(value: number): number {
  return Math.round(1000 * value) / 1000;
}
