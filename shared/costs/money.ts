/** An exact amount, in units so small that a token at any allowed rate and tier is a whole number of them. */
export type Money = bigint;

export const MONEY_DECIMALS = 16;

/** `value` times ten to the power of `decimals`, rounded to a whole number. */
export const scaled = (value: number, decimals: number): bigint => BigInt(value.toFixed(decimals).replace('.', ''));

/** The nearest number, so that it prints as the exact decimal would. */
export const toUsd = (amount: Money): number => Number(`${amount}e-${MONEY_DECIMALS}`);
